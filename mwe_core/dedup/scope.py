"""Which facts may be compared, and when one can stand for another."""

from datetime import datetime

from mwe_core.model.facts import RULES_PAGE, Fact
from mwe_core.model.names import GLOBAL

Scope = tuple[str, str, str, bool]


def scope_of(fact: Fact) -> Scope:
    return fact.wiki, fact.owner, fact.kind, fact.page == RULES_PAGE


def overlaps(older: Fact, new: Fact, now: datetime) -> bool:
    """A fact that has ended is repeated only by one with the same window."""
    if not (older.has_ended(now) or new.has_ended(now)):
        return True
    return older.valid_to == new.valid_to and (
        older.valid_from == new.valid_from
        or (older.valid_from == older.created and new.valid_from == new.created)
    )


def shortfall(older: Fact, new: Fact, now: datetime) -> str | None:
    """Why the older fact cannot stand for the new one though they say the same, if it cannot."""
    if GLOBAL not in older.allow and not older.readers.issuperset(new.allow):
        return "the same, for more readers"
    starts_later = older.valid_from > max(new.valid_from, now)
    ends_sooner = older.valid_to is not None and (
        new.valid_to is None or older.valid_to < new.valid_to
    )
    return "the same, valid for longer" if starts_later or ends_sooner else None
