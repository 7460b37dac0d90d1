"""Which facts may be compared, and when one can stand for another."""

from datetime import datetime

from mwe_core.model.facts import RULES_PAGE, Fact
from mwe_core.model.names import GLOBAL


class FactRules:
    def __init__(self, now: datetime) -> None:
        self.now = now

    def scope(self, fact: Fact) -> tuple[str, str, str, bool]:
        return fact.wiki, fact.owner, fact.kind, fact.page == RULES_PAGE

    def comparable(self, kept: Fact, new: Fact) -> bool:
        """A fact that has ended is repeated only by one with the same window."""
        if not (kept.has_ended(self.now) or new.has_ended(self.now)):
            return True
        return kept.valid_to == new.valid_to and (
            kept.valid_from == new.valid_from
            or (kept.valid_from == kept.created and new.valid_from == new.created)
        )

    def obstacle(self, kept: Fact, new: Fact) -> str | None:
        if GLOBAL not in kept.allow and not kept.readers.issuperset(new.allow):
            return "the same, for other readers"
        starts_later = kept.valid_from > max(new.valid_from, self.now)
        ends_sooner = kept.valid_to is not None and (
            new.valid_to is None or kept.valid_to < new.valid_to
        )
        return "the same, for another time" if starts_later or ends_sooner else None
