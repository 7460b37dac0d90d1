"""What the journal knows of the facts on some pages, and so what an old copy of a page may hold."""

from collections import defaultdict
from collections.abc import Collection

from mwe_core.model.facts import Fact
from mwe_core.seams import FactQuery, JournalQuery, Transaction

BY_HAND = "by hand"

_ARRIVALS = ("captured", "moved", "restored")
_ACTIONS = [*_ARRIVALS, "edited", "forgotten", "similar"]


class Pasts:
    def __init__(self, transaction: Transaction, ids: Collection[str]) -> None:
        self.texts: defaultdict[str, list[str]] = defaultdict(list)
        """Each fact's earlier texts."""
        self.pages: defaultdict[str, list[str]] = defaultdict(list)
        """The pages that each fact has left."""
        self.reviewed: defaultdict[str, list[str]] = defaultdict(list)
        """The texts from each fact's region that have gone to review, settled or not."""
        self.arrival: defaultdict[str, int] = defaultdict(int)
        """A number that orders the facts by when they last came to their pages."""
        self._forgotten_why: dict[str, str | None] = {}
        self._put_back: set[str] = set()
        held: dict[str, str] = {}
        entries = transaction.journal(JournalQuery(readers=None, about=ids, actions=_ACTIONS))
        for at, entry in enumerate(entries, 1):
            fact_id, before = entry.fact_id or "", entry.before or {}
            if entry.action in _ARRIVALS or entry.other_id == fact_id:
                self.arrival[fact_id] = at
            if entry.action == "forgotten":
                self._forgotten_why[fact_id] = entry.reason
            elif entry.action == "edited" and before:
                self.texts[fact_id].append(before["text"])
            elif entry.action == "moved" and before:
                self.pages[fact_id].append(before["page"])
            elif entry.action == "restored":
                self._put_back.update([] if before.get("status") == "skipped" else [fact_id])
            elif entry.action == "similar" and entry.other_id == fact_id:  # Its region was missing.
                self._put_back.add(fact_id)
            elif entry.action == "similar" and entry.other_id and entry.similarity is None:
                held[fact_id] = entry.other_id
        for fact in transaction.facts(FactQuery(readers=None, ids=held)) if held else ():
            self.reviewed[held[fact.id]].append(fact.text)

    def has_returned(self, fact: Fact) -> bool:
        """Whether it was off its page for a time, and has been rendered there again."""
        return fact.id in self._put_back or fact.page in self.pages[fact.id]

    def was_deleted_by_hand(self, fact: Fact) -> bool:
        return fact.status == "forgotten" and self._forgotten_why.get(fact.id) == BY_HAND

    def has_left(self, fact: Fact, page: str) -> bool:
        return page.lower() != (fact.page or "").lower() and page in self.pages[fact.id]
