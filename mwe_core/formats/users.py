"""Rows that say whose they are. "Likes tea" of two users is two facts."""

from collections.abc import Iterator
from hashlib import blake2b
from itertools import chain

from mwe_core.formats.columns import column_of
from mwe_core.formats.records import Numbered
from mwe_core.formats.tables import Record
from mwe_core.model.errors import InvalidInput
from mwe_core.model.facts import WHOSE
from mwe_core.model.limits import LABEL_CHARACTERS

_ROWS_AHEAD = 50_000
_NAME_WORDS = 4
_SENTENCE_ENDS = tuple("?!\uff1f\uff01\u3002")


def with_users_named(records: Numbered) -> Numbered:
    """If there are several users, each text starts with its own.

    A long file is not held to find that out: past the rows read ahead, it starts where the second
    user does.
    """
    users: set[str | None] = {None}
    ahead = []
    for row in records:
        ahead.append(row)
        users.add(user_of(row[1]))
        if len(users) > 2 or len(ahead) >= _ROWS_AHEAD:
            break
    return _named(chain(ahead, records), users)


def user_of(record: Record | InvalidInput) -> str | None:
    if isinstance(record, InvalidInput) or len(record) == 1:
        return None
    if _is_sentence(record.get("user")):  # What a user said, as in a chat's log.
        record = record | {"user": None}
    user = record.get(column_of(record, "whose") or "_")
    if isinstance(user, dict):
        user = user.get("id") or user.get("name") or user
    return None if user is None else " ".join(str(user).split()) or None


def user_topics(user: str) -> list[str]:
    """A topic is short and in lower case. If that may confuse two ids, a digest is added."""
    topic = f"{WHOSE}{user}".casefold()[:LABEL_CHARACTERS]
    if topic == f"{WHOSE}{user}":
        return [topic]
    return [topic, f"{WHOSE}#{blake2b(user.encode(errors='replace'), digest_size=6).hexdigest()}"]


def _is_sentence(cell: object) -> bool:
    """Not a name such as "Maria de la Cruz" or "Acme Inc."."""
    if not (isinstance(cell, str) and (words := cell.split())):
        return False
    has_full_stop = len(words) > 1 and words[-1].islower() and words[-1].endswith(".")
    return has_full_stop or len(words) > _NAME_WORDS or words[-1].endswith(_SENTENCE_ENDS)


def _named(
    records: Iterator[tuple[int, Record | InvalidInput]], users: set[str | None]
) -> Numbered:
    for line, record in records:
        user = user_of(record)
        if len(users) <= 2:
            users.add(user)
        if user and len(users) > 2 and isinstance(record, dict) and str(record["text"]).strip():
            record = record | {"text": f"{user}: {record['text']}"}
        yield line, record
