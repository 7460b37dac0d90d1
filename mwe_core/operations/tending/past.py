"""What facts were before, by the journal. It tells an old copy of a note from a change."""

from collections.abc import Collection, Sequence
from datetime import datetime
from itertools import pairwise

from mwe_core.home.formatting import may_be_formatted
from mwe_core.model import times
from mwe_core.model.facts import Entry, Fact
from mwe_core.notes import revisions
from mwe_core.operations.actor import Actor
from mwe_core.operations.tending.versions import Mark, Version, finality
from mwe_core.seams import JournalQuery
from mwe_core.text.words import word_set

_ACTIONS = ("edited", "superseded", "forgotten", "restored", "shared", "dated")


class Past:
    def __init__(self, fact: Fact, entries: Sequence[Entry]) -> None:
        self.present = text = fact.text.strip()
        self._earlier: set[tuple[str, str]] = set()
        self.texts = {text}
        """Every text that it has had, the present one too."""
        self.ends: set[datetime | None] = set()
        self.left_out: set[str] = set()
        """Readers who were taken off this very fact, and did not just lose the whole wiki."""
        status: str = fact.status
        last, before_each = _version(text, status), {}
        for entry in reversed(entries):
            before = entry.before or {}
            if entry.action == "dated":
                self.ends.add(times.optional_moment(before.get("valid_to")))
                continue
            if entry.action == "shared":
                readers = {*before.get("allow", ()), before.get("owner", fact.owner)}
                self.left_out |= set() if entry.reason else readers - fact.readers
                continue
            text, status = before.get("text", text).strip(), before.get("status", status)
            self.texts.add(text)
            before_each[entry.at] = _version(text, status)
            self._earlier.add((before_each[entry.at].text, status))
        self._versions = [*reversed(before_each.values()), last]

    def had(self, version: Version) -> bool:
        return (version.text, version.status) in self._earlier

    def version_marked(self, mark: Mark | None) -> Version | None:
        for text in ("", *self.texts):
            if mark and _version(text, "active").mark[0] == mark[0]:
                return _version(text, str(mark[1]))
        return None

    def goes_back(self, start: Version, end: Version) -> bool:
        """Whether a change leads to an earlier status, or to or toward a text before `start`'s."""
        if finality(end) > finality(start):
            return True
        if end.text in ("", start.text):
            return False
        texts = [*(one.text for one in self._versions), start.text]
        earlier = texts[: texts.index(start.text)]
        return end.text in earlier or _is_nearer(end.text, earlier, start.text)

    def is_doubtful(self, start: Version, end: Version) -> bool:
        """Whether another machine would not take a change in without a new revision."""
        return self.goes_back(start, end) or looks_formatted(start.text, end.text)

    def is_nearer_than_the_present(self, text: str) -> bool:
        return _is_nearer(text, self.texts, self.present)

    def revision(self) -> int:
        """That of its note, had each change been synced."""
        revision = 0
        for start, end in pairwise(self._versions):
            revision = revisions.after(revision, self.is_doubtful(start, end))
        return revision


def looks_formatted(old: str, new: str) -> bool:
    return bool(old and new) and old != new and may_be_formatted(old, new)


def _version(text: str, status: str) -> Version:
    """A text that was only staged or skipped counts as active."""
    status = status if status in ("forgotten", "superseded") else "active"
    return Version("" if status == "forgotten" else text, status, None, None)


def _is_nearer(text: str, others: Collection[str], than: str) -> bool:
    """Whether a text shares more of its words with one of the others."""
    words = word_set(text)

    def share(other: str) -> float:
        theirs = word_set(other)
        return len(words & theirs) / max(1, len(words | theirs))

    return max(map(share, others), default=0) > share(than)


class Pasts:
    """Of many facts, read in one query."""

    def __init__(self, actor: Actor, facts: Collection[Fact]) -> None:
        self._entries: dict[str | None, list[Entry]] = {}
        query = JournalQuery(readers=None, about=[fact.id for fact in facts], actions=_ACTIONS)
        for entry in actor.transaction.journal(query) if facts else ():
            self._entries.setdefault(entry.fact_id, []).append(entry)

    def of(self, fact: Fact) -> Past:
        return Past(fact, self._entries.get(fact.id, ()))
