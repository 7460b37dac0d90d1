"""What facts were before, by the journal. It tells an old copy of a note from a change."""

from collections.abc import Collection, Sequence
from datetime import datetime

from mwe_core.model import times
from mwe_core.model.facts import Entry, Fact
from mwe_core.operations.actor import Actor
from mwe_core.operations.tending.versions import Version
from mwe_core.seams import JournalQuery
from mwe_core.text.words import word_set

_CHANGES = ("edited", "superseded", "forgotten", "restored")
_ACTIONS = (*_CHANGES, "shared", "dated")


class Past:
    def __init__(self, fact: Fact, entries: Sequence[Entry]) -> None:
        self.present = text = fact.text.strip()
        self._earlier: set[tuple[str, str]] = set()
        self.texts = {text}
        """Every text that it has had, the present one too."""
        self.ends: set[datetime | None] = set()
        self.left_out: set[str] = set()
        """Readers who were taken off this very fact, and did not just lose the whole wiki."""
        self.changes = len({entry.at for entry in entries if entry.action in _CHANGES})
        status: str = fact.status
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
            self._earlier.add(("" if status == "forgotten" else text, status))

    def had(self, version: Version) -> bool:
        return (version.text, version.status) in self._earlier

    def is_nearer_than_the_present(self, text: str) -> bool:
        """Whether a text shares more of its words with an earlier text than with today's."""
        words = word_set(text)

        def share(other: str) -> float:
            others = word_set(other)
            return len(words & others) / max(1, len(words | others))

        return max(map(share, self.texts)) > share(self.present)


class Pasts:
    """Of many facts, read in one query."""

    def __init__(self, actor: Actor, facts: Collection[Fact]) -> None:
        self._entries: dict[str | None, list[Entry]] = {}
        query = JournalQuery(readers=None, about=[fact.id for fact in facts], actions=_ACTIONS)
        for entry in actor.transaction.journal(query) if facts else ():
            self._entries.setdefault(entry.fact_id, []).append(entry)

    def of(self, fact: Fact) -> Past:
        return Past(fact, self._entries.get(fact.id, ()))
