"""Records as claims."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from attrs import asdict

from mwe_core.formats.columns import NAMES, column_of
from mwe_core.formats.tables import Record
from mwe_core.formats.users import user_of, user_topics
from mwe_core.model import times
from mwe_core.model.errors import InvalidInput
from mwe_core.model.facts import Claim, clean_topics, listed
from mwe_core.text.authors import author_topics

_AUDIENCE = ("wiki", "owner", "allow", "private")
_YES = ("true", "yes", "y", "1", "x")
_NO = ("false", "no", "n", "0")

log = logging.getLogger("mwe")


def claims_from(
    records: Iterable[tuple[int, Record | InvalidInput]], defaults: Claim, text_only: bool
) -> Iterator[tuple[int, Claim | InvalidInput]]:
    """A row's own fields win over the defaults, but only narrow an audience that was given."""
    given = {name: value for name, value in asdict(defaults).items() if value not in (None, False)}
    del given["text"]
    fixed = _AUDIENCE if given.keys() & {"allow", "private"} else given.keys() & {*_AUDIENCE}
    unread: set[str] = set()
    for line, record in records:
        if isinstance(record, InvalidInput):
            yield line, record
            continue
        for column in () if text_only else sorted(_unreadable(record)):
            record = record | {column: None}
            if column not in unread:
                unread.add(column)
                log.warning("Line %d: %s is left out wherever it cannot be read.", line, column)
        try:
            own = {} if text_only or len(record) == 1 else _fields(record, fixed)
            # Whatever the options, and for any mark that is not a plain no.
            if str(record.get("private") or "no").strip().lower() not in _NO:
                own["private"] = True
            fields: dict[str, Any] = given | own | ({"allow": None} if own.get("private") else {})
            if not text_only and len(record) > 1 and (marks := _marks(record)):
                fields["topics"] = [*listed(fields.get("topics", ())), *marks]
            yield line, Claim(str(record["text"]), **fields)
        except InvalidInput as refusal:
            yield line, refusal


def _unreadable(record: Record) -> Iterator[str]:
    """Other tools' names for optional fields. They may mean something else, and cost no row."""
    for column in _CHECKS.keys() & record.keys():
        try:
            if record[column] not in (None, ""):
                _CHECKS[column](_READERS[_FIELD_OF[column]](record[column]))
        except TypeError, ValueError, InvalidInput:
            yield column


def _marks(record: Record) -> list[str]:
    """The topics that keep one person's row from being taken for a repeat of another's."""
    user, author = user_of(record), column_of(record, "author")
    marks = user_topics(user) if user else []
    return marks + author_topics(author and str(record[author]), str(record["text"]))


def _fields(record: Record, fixed: Iterable[str]) -> dict[str, Any]:
    if str(record.get("status")).lower() in ("superseded", "forgotten", "skipped"):
        raise InvalidInput(f"The row is marked {record['status']}. Only current facts go in.")
    fields = {}
    for name in sorted({_FIELD_OF[column] for column in record if column in _FIELD_OF}):
        if name not in fixed and (column := column_of(record, name)):
            value = record[column]
            try:
                fields[name] = _READERS[name](value)
            except TypeError, ValueError:
                raise InvalidInput(
                    f"The row's {column} cannot be {str(value)[:40]!r}. Fix it or use --text-only."
                ) from None
    return fields


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value.strip()


def _items(value: object) -> list[str]:
    items = value if isinstance(value, list) else re.split("[,;]", _text(value))
    return [item for item in map(_text, items) if item]


def _flag(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in _YES + _NO:
        raise ValueError
    return word in _YES


def _time(value: object) -> str:
    return str(value) if isinstance(value, int | float) else _text(value)


_READERS = {
    **dict.fromkeys(("wiki", "page", "kind", "owner"), _text),
    **dict.fromkeys(("allow", "topics"), _items),
    **dict.fromkeys(("created", "verified", "valid_from", "valid_to"), _time),
    "private": _flag,
}
_CHECKS: dict[str, Callable[[Any], object]] = {
    "updated_at": times.moment,
    "expiration_date": times.end,
    "categories": clean_topics,
}
_FIELD_OF = {column: name for name in _READERS for column in NAMES.get(name, (name,))}
