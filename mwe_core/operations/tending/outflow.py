"""Facts going out as notes. Two machines write the same bytes for the same change."""

from datetime import datetime

from mwe_core.model.facts import AUTHOR, Fact
from mwe_core.model.names import name_of
from mwe_core.notes import front_matter, revisions
from mwe_core.notes.front_matter import Setting
from mwe_core.notes.note import FOLDERS, Note, generated_title, in_force, with_text
from mwe_core.operations.tending.versions import Version, of_note
from mwe_core.text.references import names_the_speaker

_PURGED = {"decay_reason": "purged"}


def default_path(key: str, fact: Fact) -> str:
    """An id that came from a note names the file only if it can be nothing but a name."""
    is_plain = key.replace("-", "").isalnum() and key.isascii()
    return f"{FOLDERS[fact.kind]}/{key if is_plain else fact.id}.md"


def new_note(key: str, fact: Fact, version: Version, revision: int) -> str:
    settings: dict[str, Setting] = {
        "id": key,
        "kind": fact.kind,
        "created": fact.created.date(),
        "tags": [topic for topic in fact.topics if not topic.startswith(AUTHOR)] or None,
        "author": _author(fact, version.text),
        "valid_from": _unless(fact.valid_from, fact.created),
        "valid_to": version.end,
        **generated_title(version.text),
        **_state(version, in_force(fact.kind)),
        "verified": version.verified,
    }
    head = revisions.written(front_matter.changed("", settings), revision)
    return head + (version.text and f"{version.text}\n")


def revised_note(note: Note, fact: Fact, version: Version, revision: int) -> str:
    present, source = of_note(note), note.source
    if note.name_as_title:  # With the id that it now gets, its name would no longer count.
        source = front_matter.changed(source, {"title": note.name_as_title})
    if version.text != present.text or not note.fields.get("title"):
        source = with_text(source, version.text)
    settings: dict[str, Setting] = {}
    if version[1:3] != present[1:3]:
        settings |= _state(version, note.status_in_force)
    if version.verified != present.verified:
        settings["verified"] = version.verified
    if version.end and version.end != present.end:
        settings["valid_to"] = version.end
    required: dict[str, Setting] = {
        "id": note.id,
        "kind": fact.kind,
        "created": fact.created.date(),
    }
    settings |= {name: value for name, value in required.items() if not note.fields.get(name)}
    source = front_matter.changed(source, settings)
    if author := missing_author(note, fact, version):
        source = front_matter.changed(source, {"author": author}, above="created")
    return revisions.written(source, revision)


def missing_author(note: Note, fact: Fact, version: Version) -> str | None:
    """Of a note that says "I" already, only the machine where the fact was captured knows it."""
    was_said_here = fact.external_id is None and names_the_speaker(fact.text, plural=True)
    if (
        note.author
        or not version.text
        or (names_the_speaker(note.text, plural=True) and not was_said_here)
    ):
        return None
    return _author(fact, version.text) if names_the_speaker(version.text, plural=True) else None


def purged_note(note: Note) -> str:
    """Emptied, and marked so that a text which someone then writes in it is not emptied too."""
    settings: dict[str, Setting] = {"id": note.id, "status": "forgotten", "tags": None, **_PURGED}
    source = front_matter.changed(with_text(note.source, ""), settings)
    return revisions.written(source, revisions.after(note.revision, is_doubtful=False))


def was_purged(note: Note) -> bool:
    return _PURGED.items() <= note.fields.items()


def _author(fact: Fact, text: str) -> str | None:
    """On another machine the sender is whoever syncs, so the note must say who "I" is."""
    named = [topic.removeprefix(AUTHOR) for topic in fact.topics if topic.startswith(AUTHOR)]
    if not named and names_the_speaker(text, plural=True):
        return name_of(fact.sender)
    return next(iter(named), None)


def _state(version: Version, in_force: str) -> dict[str, Setting]:
    status = in_force if version.status == "active" else version.status
    return {"status": status, "superseded_by": version.successor}


def _unless(moment: datetime, usual: datetime) -> datetime | None:
    return None if moment == usual else moment
