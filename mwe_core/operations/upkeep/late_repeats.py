"""Claims that repeated a fact when they were staged, though it has been corrected or retired since.

Captured live, they would have been skipped. Promoted as new, they would undo the correction.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from attrs import evolve

from mwe_core.dedup.keys import fact_keys
from mwe_core.dedup.matcher import Matcher, key_scheme
from mwe_core.dedup.scope import FactRules
from mwe_core.dedup.sieve import Finding, Sieve
from mwe_core.model import times
from mwe_core.model.facts import Entry, Fact
from mwe_core.operations.change import PAGE_WRITE_FAILED
from mwe_core.seams import FactQuery, JournalQuery, Transaction

_CURRENT = ("active", "staged")
_ACTIONS = ("superseded", "forgotten", "edited", "shared")


class Retired(NamedTuple):
    """A fact with the text, readers and validity that it had until a certain time."""

    fact: Fact
    until: datetime


def retired_since(
    transaction: Transaction, staged: Sequence[Fact], news: Sequence[Entry] | None
) -> list[Retired]:
    """What has stopped being current since the first of the claims. `news` covers that time."""
    if not staged:
        return []
    if news is None:
        news = transaction.journal(JournalQuery(readers=None, actions=_ACTIONS))
    start, wikis = min(claim.created for claim in staged), {claim.wiki for claim in staged}
    entries = [
        entry
        for entry in news
        if entry.action in _ACTIONS and entry.at > start and entry.wiki in wikis
        if entry.before and entry.reason != PAGE_WRITE_FAILED
    ]
    ids = {entry.fact_id or "" for entry in entries}
    rows = {fact.id: fact for fact in transaction.facts(FactQuery(readers=None, ids=ids))}
    states, retired = dict(rows), []
    for entry in reversed(entries):
        row, before = rows[entry.fact_id or ""], entry.before or {}
        state = states[row.id]
        state = states[row.id] = evolve(
            state,
            text=before.get("text", state.text),
            owner=before.get("owner", state.owner),
            allow=tuple(before.get("allow", state.allow)),
            valid_to=times.optional_moment(before.get("valid_to", state.valid_to)),
        )
        was_current = entry.action != "shared" and before.get("status", "active") in _CURRENT
        is_back = row.status in _CURRENT and row.text == state.text
        if was_current and row.text and not (is_back or row.is_repeat):
            retired.append(Retired(state, entry.at))
    return retired


def repeats_of_retired(
    matcher: Matcher, retired: Sequence[Retired], claims: Sequence[Fact]
) -> dict[int, Finding]:
    """By position, the claims that repeat one of these as it was when they were made."""
    if not retired:
        return {}
    # One fact may be here with several texts, so each goes by its number.
    items = [evolve(one.fact, id=str(at)) for at, one in enumerate(retired)] + list(claims)
    rules = _Rules({str(at): one.until for at, one in enumerate(retired)})
    keys = fact_keys(items, matcher.metric, key_scheme(matcher.metric))
    findings = Sieve(matcher, rules).run(items, keys, {}, (), {})
    return {
        at - len(retired): Finding(evolve(match, fact_id=retired[int(match.fact_id)].fact.id))
        for at, (match, _) in findings.items()
        if match
    }


class _Rules(FactRules):
    def __init__(self, until: Mapping[str, datetime]) -> None:
        super().__init__(times.now())
        self._until = until

    def comparable(self, kept: Fact, new: Fact) -> bool:
        was_current = kept.id in self._until and new.created < self._until[kept.id]
        return was_current and new.id not in self._until and super().comparable(kept, new)
