"""Changes to a fact that write no new text."""

from collections.abc import Iterator
from contextlib import contextmanager

from mwe_core.model.errors import FactNotFound, InvalidInput, PreviousFactNotFound, require_text
from mwe_core.model.facts import Fact
from mwe_core.model.results import Changed, Superseded
from mwe_core.operations.actor import Actor
from mwe_core.operations.change import Change, changing, reading
from mwe_core.operations.engine import Engine


def move(engine: Engine, user: str, fact_id: str, page: str) -> Changed:
    with _amending(engine, user, fact_id) as (change, fact):
        require_active(change, fact)
        change.require_write(fact)
        engine.tree.require_writable(fact.wiki)
        require_text(page, "A page")
        page = engine.tree.locator(fact.wiki).locate(page)
        if page == fact.page:
            return Changed(fact.id, fact, "unchanged")
        return Changed(fact.id, change.update(fact, "moved", {"page": page}), "moved")


def verify(engine: Engine, user: str, fact_id: str) -> Changed:
    with _amending(engine, user, fact_id) as (change, fact):
        require_active(change, fact)
        verified = change.update(fact, "verified", {"verified": change.now})
        return Changed(fact.id, change.shown([verified])[0], "verified")


def supersede_by(
    engine: Engine,
    user: str,
    fact_id: str,
    successor_id: str,
    reason: str | None,
    decay_reason: str = "contradicted",
) -> Superseded:
    with _amending(engine, user, fact_id, PreviousFactNotFound) as (change, fact):
        require_active(change, fact, PreviousFactNotFound)
        successor = change.find(successor_id)
        require_active(change, successor)
        if successor.id == fact.id:
            raise InvalidInput("A fact cannot supersede itself. Name its correction.")
        if successor.has_ended(change.now) and not fact.has_ended(change.now):
            raise InvalidInput(
                f"Fact {successor.id} has ended, so nothing would stand. Use forget."
            )
        sender = [fact.sender] if change.has_access(fact.wiki, fact.sender) else []
        readers = dict.fromkeys((fact.owner, *fact.allow, *sender))
        left_out = [one for one in readers if not change.reads(one, successor)]
        if left_out:
            raise InvalidInput(
                f"{left_out[0]} would lose fact {fact.id} and could not read its correction. Run "
                f"`mwe share {successor.id} {' '.join(left_out)}` first."
            )
        change.supersede(fact, successor.id, reason, decay_reason)
        if decay_reason == "duplicate":
            successor = change.add_topics(successor, fact)
        return Superseded(successor.id, fact.id, change.shown([successor])[0])


def require_active(actor: Actor, fact: Fact, error: type[FactNotFound] = FactNotFound) -> None:
    """Refuse a retired fact, naming the one that stands in its place if the user may read it."""
    if fact.status == "active":
        return
    if fact.fresh:
        raise error(f"Fact {fact.id} is still in the buffer. Run `mwe upkeep` first.")
    current, seen = fact, {fact.id}
    while (
        current.superseded_by and current.superseded_by not in seen and current.status != "active"
    ):
        seen.add(current.superseded_by)
        current = next(iter(actor.facts(ids=[current.superseded_by])), current)
    if current.status == "active":
        raise error(
            f"Fact {fact.id} was {fact.status}. The current fact is {current.id}: use that."
        )
    raise error(f"Fact {fact.id} was {fact.status}. Bring it back with `mwe restore {fact.id}`.")


@contextmanager
def _amending(
    engine: Engine, user: str, fact_id: str, unknown: type[FactNotFound] = FactNotFound
) -> Iterator[tuple[Change, Fact]]:
    with reading(engine, user) as actor:  # An unknown id must not create a home.
        fact_id = actor.find(fact_id, unknown).id
    with changing(engine, user) as change:
        fact = change.find(fact_id)
        change.require_change(fact)
        yield change, fact
