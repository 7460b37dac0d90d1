"""One note: what it says, and its text as it is written."""

import re
from collections.abc import Callable, Collection, Mapping
from datetime import datetime
from typing import NamedTuple

from mwe_core.model import limits, times
from mwe_core.model.errors import InvalidInput
from mwe_core.model.facts import KINDS
from mwe_core.notes import front_matter, revisions, titles
from mwe_core.notes.front_matter import Setting, Value
from mwe_core.seams.matching import Standing

FOLDERS = dict(zip(KINDS, ("memory", "decisions", "work-state", "people"), strict=True))

_KIND_OF_FOLDER = {folder: kind for kind, folder in FOLDERS.items()}
_CONFLICT = re.compile(r"^(<{7}|>{7}) ", re.M)
_TITLE_CHARACTERS = 60
# Set on a title that was cut from the body, so that editing the body is enough.
_GENERATED = "generated_title"


class Note(NamedTuple):
    path: str
    """Inside the folder, with forward slashes."""
    id: str
    kind: str | None
    text: str
    """The title and the body."""
    status: str
    superseded_by: str | None
    created: datetime | None
    verified: datetime | None
    valid_from: datetime | None
    valid_to: datetime | None
    project: str | None
    author: str | None
    fields: Mapping[str, Value]
    source: str
    name_as_title: str | None = None

    @property
    def standing(self) -> Standing:
        created, verified = self.created, self.verified
        return Standing(self.id, self.kind or "", times.day(created), times.day(verified))

    @property
    def is_retired(self) -> bool:
        return self.status in ("superseded", "forgotten")

    @property
    def status_in_force(self) -> str:
        return in_force(self.kind) if self.is_retired else self.status

    @property
    def revision(self) -> int:
        return revisions.of(self.fields)

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2][:-3]

    @property
    def ids(self) -> tuple[str, ...]:
        """Its id, then any other that it may have had: its name stands in while that is unique."""
        by_place = (self.name, self.path[:-3])
        return tuple(dict.fromkeys((self.id, *by_place))) if self.id in by_place else (self.id,)

    @property
    def tags(self) -> list[str]:
        tags = self.fields.get("tags") or []
        return [tags] if isinstance(tags, str) else tags

    def completed(self, kind: str | None, known: Collection[str] = ()) -> Note:
        """With this kind if it has none, and with its file's name as its title if that counts.

        `known` holds the texts of its fact. It is read as those were, with the name or without.
        """
        bare = self._replace(kind=self.kind or kind)
        if self.fields.get("title") or not self.text:
            return bare
        name = self.name.strip()
        named = bare._replace(text=_joined(name, self.text), name_as_title=name)
        if (named.text in known) != (bare.text in known):
            return named if named.text in known else bare
        if known:
            return named if any(text.startswith(f"{name}\n\n") for text in known) else bare
        return (
            named if titles.is_title(name, self.text, self.kind, _one(self.fields, "id")) else bare
        )


def in_force(kind: str | None) -> str:
    """The status of a current note, in the words that its kind uses."""
    return "accepted" if kind == "decision" else "active"


def parse(path: str, data: bytes, root_name: str) -> Note:
    """Raises `InvalidInput` with the reason to leave the note alone."""
    try:
        source = data.decode()
    except UnicodeDecodeError:
        raise InvalidInput("it is not UTF-8") from None
    if "\0" in source:
        raise InvalidInput("it holds a NUL character, or is not UTF-8")
    if "<<<<<<< " in source and _CONFLICT.search(source):
        raise InvalidInput("it has git conflict markers")
    limits.require_few_marks(source)
    head, body = front_matter.split(source)
    fields = front_matter.fields(head)
    *folders, name = path.split("/")
    kinds = (_KIND_OF_FOLDER.get(folder.lower()) for folder in (*reversed(folders), root_name))
    status = (_one(fields, "status") or "active").lower()
    return Note(
        path,
        _one(fields, "id") or name[:-3],
        (_one(fields, "kind") or "").lower() or next(filter(None, kinds), None),
        _joined(_own_title(fields), body.replace("\r\n", "\n").replace("\r", "\n").strip()),
        "superseded" if status.startswith("superseded") else status,
        _one(fields, "superseded_by"),
        _time(fields, "created"),
        _time(fields, "verified"),
        _time(fields, "valid_from"),
        _time(fields, "valid_to", times.end),
        _one(fields, "project") or _one(fields, "source"),
        _one(fields, "author"),
        fields,
        source,
    )


def with_text(source: str, text: str) -> str:
    """The note with another text, or with none. A title of its own stays if the text has it."""
    head, _ = front_matter.split(source)
    title = _own_title(front_matter.fields(head))
    settings: dict[str, Setting] = {}
    if title and _joined(title, body := text.removeprefix(f"{title}\n\n")) == text:
        text = body
    else:
        settings = generated_title(text)
    head, _ = front_matter.split(front_matter.changed(source, settings))
    line_end = front_matter.line_end_of(head)
    return head.rstrip("\r\n") + (f"\n{text}\n" if text else "\n").replace("\n", line_end)


def _own_title(fields: Mapping[str, Value]) -> str | None:
    return None if fields.get(_GENERATED) == "true" else _one(fields, "title")


def _joined(title: str | None, body: str) -> str:
    if not title or f"{body.lstrip('# ')}\n".startswith((f"{title}\n", f"{title} ", f"{title}.")):
        return body
    return f"{title}\n\n{body}".rstrip()


def generated_title(text: str) -> dict[str, Setting]:
    line = " ".join(text.partition("\n")[0].lstrip("# ").split()) or "No text"
    title = line if len(line) <= _TITLE_CHARACTERS else line[: _TITLE_CHARACTERS - 1] + "…"
    return {"title": title, _GENERATED: True}


def _one(fields: Mapping[str, Value], name: str) -> str | None:
    """A key's text. Some editors wrap it in a list, or in a link."""
    value = fields.get(name)
    if isinstance(value, list):
        value = ", ".join(value)
    if value and value.startswith("[[") and value.endswith("]]"):
        return value[2:-2]
    return value or None


def _time(
    fields: Mapping[str, Value], name: str, read: Callable[[str], datetime | None] = times.moment
) -> datetime | None:
    text = _one(fields, name)
    if text is None or not any(map(str.isdigit, text)):
        return None  # A template's placeholder is no date, and no fault.
    try:
        return read(text)
    except InvalidInput as error:
        raise InvalidInput(f"in {name}, {error}") from None
