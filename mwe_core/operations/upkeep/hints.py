"""Which fact a claim corrects, given the one that it named when it was staged."""

from typing import NamedTuple

from mwe_core.model.facts import Fact
from mwe_core.operations.actor import Actor
from mwe_core.seams import FactQuery, JournalQuery


class Target(NamedTuple):
    fact: Fact
    is_sure: bool
    """Whether the claim supersedes it. If not, both stay and wait for review."""
    has_new_topics: bool


def target_of(actor: Actor, hint: str, claim: Fact) -> Target | None:
    """The current fact that stands where a hint points. It may be another home's staged claim."""
    is_sure, seen = True, {claim.id}
    fact = _row(actor, hint)
    while fact and fact.id not in seen and fact.status != "forgotten":
        seen.add(fact.id)
        if fact.status in ("active", "staged"):
            query = JournalQuery(readers=None, about=[fact.id])
            entries = actor.transaction.journal(query)
            since = {one.action for one in entries if one.at > claim.created}
            # The sender chose the claim's readers knowing only those of the fact that they named.
            audience = (fact.owner, *fact.allow) if fact.id != hint or "shared" in since else ()
            is_sure &= all(actor.reads(reader, claim) for reader in audience)
            is_sure &= "edited" not in since and actor.may_change(fact)
            return Target(fact, is_sure, "tagged" in since)
        successor = _row(actor, fact.superseded_by or "")
        if successor and not fact.is_repeat:  # Of two corrections, only one's own gives way.
            is_sure &= successor.sender == claim.sender and successor.created <= claim.created
        fact = successor
    return None


def _row(actor: Actor, fact_id: str) -> Fact | None:
    """Whoever may read it, since a pair is shown only to the readers of both facts."""
    return next(iter(actor.transaction.facts(FactQuery(readers=None, ids=[fact_id]))), None)
