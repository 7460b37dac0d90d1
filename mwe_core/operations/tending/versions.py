"""What travels between a fact and its note, and how two changes to it are combined."""

from datetime import date, datetime
from hashlib import blake2b
from typing import NamedTuple

from mwe_core.model import times
from mwe_core.model.facts import Fact
from mwe_core.notes.note import Note

Mark = list[str | None]


class Version(NamedTuple):
    text: str
    """Empty once forgotten."""
    status: str
    successor: str | None
    verified: date | None
    end: datetime | None = None
    """Only while it is active. A retired fact's end is the moment that one machine learnt of it."""

    @property
    def mark(self) -> Mark:
        """What is kept of it until the next sync. Not the text, which a purge would miss."""
        return [blake2b(self.text.encode(), digest_size=8).hexdigest(), self.status, self.successor]


class Combined(NamedTuple):
    version: Version
    conflict: str | None = None
    spare_text: str | None = None
    """A text that has no place in the version, and must be kept as a fact of its own."""


def of_fact(fact: Fact, successor: str | None) -> Version:
    if fact.status == "forgotten":
        return Version("", "forgotten", None, times.day(fact.verified))
    end = fact.valid_to if fact.status == "active" else None
    return Version(fact.text.strip(), fact.status, successor, times.day(fact.verified), end)


def of_note(note: Note) -> Version:
    if note.status == "forgotten" or not note.text:
        return Version("", "forgotten", None, times.day(note.verified))
    if note.status == "superseded":
        return Version(note.text, "superseded", note.superseded_by, times.day(note.verified))
    return Version(note.text, "active", None, times.day(note.verified), note.valid_to)


def combine(ours: Version, theirs: Version, base: Mark | None) -> Combined:
    """Each side keeps what only it changed since `base`. Where both did, nothing is dropped."""
    verified = max(filter(None, (ours.verified, theirs.verified)), default=None)
    if base and ours.mark[:2] == base[:2] and not ours.successor:
        ours = ours._replace(successor=base[2])  # It never came here, which is no change of ours.
    if ours.status == theirs.status == "superseded":
        # One side may not know the successor: it is private, or its note has not come yet.
        ours = ours._replace(successor=ours.successor or theirs.successor)
        theirs = theirs._replace(successor=theirs.successor or ours.successor)
    if ours.status == theirs.status == "active":
        end = theirs.end or ours.end  # Only a note can change it, and it may not have had it yet.
        ours, theirs = ours._replace(end=end), theirs._replace(end=end)
    ours, theirs = ours._replace(verified=verified), theirs._replace(verified=verified)
    if ours == theirs or ours.mark == base:
        return Combined(theirs)
    if theirs.mark == base:
        return Combined(ours)
    # The note wins a tie, since git has already carried it to the other machines.
    winner, other = sorted((theirs, ours), key=finality)
    was_edited = other.mark[0] != base[0] if base else bool(winner.text)
    if other.text and other.text != winner.text and was_edited:
        return Combined(winner, "both sides changed it; each text is kept", other.text)
    if other.status == "superseded":
        return Combined(
            winner, f"both sides retired it; it is {winner.status}, and any successors stay"
        )
    return Combined(winner)


def finality(version: Version) -> int:
    """Lower for a status that comes later in a fact's life."""
    return ("forgotten", "superseded", "active").index(version.status)
