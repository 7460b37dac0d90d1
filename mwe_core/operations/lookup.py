"""Search and list."""

from collections.abc import Sequence
from numbers import Integral
from types import ModuleType
from typing import Any

from attrs import frozen

from mwe_core.model import limits, times
from mwe_core.model.errors import InvalidInput, require_text
from mwe_core.model.facts import RULES_PAGE, Fact, clean_kind, clean_label
from mwe_core.model.names import clean_name
from mwe_core.model.results import Hit
from mwe_core.operations import sections
from mwe_core.operations.actor import Actor
from mwe_core.operations.change import reading
from mwe_core.operations.engine import Engine
from mwe_core.seams import Vectors
from mwe_core.text.words import query_terms

KEPT = ("active", "superseded", "forgotten")

_RERANKED = 30


@frozen
class Filter:
    wiki: str | None
    kind: str | None
    topic: str | None
    as_of: times.When | None

    def conditions(self, actor: Actor) -> dict[str, Any]:
        if self.wiki is not None and actor.account(clean_name(self.wiki)) is None:
            actor.wiki(self.wiki)  # Names the mistake, unless it is the user's own and still empty.
        at = times.as_of(self.as_of)
        return {
            "wiki": None if self.wiki is None else clean_name(self.wiki),
            "kind": None if self.kind is None else clean_kind(self.kind),
            "topic": None if self.topic is None else clean_label(self.topic, "A topic").casefold(),
            "statuses": ("active", "superseded") if at else ("active",),
            "started_by": at,
            "unended_at": at or times.now(),
        }


def search(engine: Engine, user: str, text: str, limit: int, where: Filter) -> list[Hit]:
    limit = checked_limit(limit)
    require_text(text, "The query")
    limits.require_within(len(text), limits.TEXT_BYTES, "The query", "characters")
    limits.require_few_marks(text)
    terms = query_terms(text)
    limits.require_within(len(terms), limits.QUERY_TERMS, "The query", "words")
    if not text.strip():
        return []
    # Models run outside any transaction.
    vector, reranker = _query_vector(engine, text), engine.reranker
    wanted = limit if reranker is None else max(limit, _RERANKED)
    with reading(engine, user) as actor:
        conditions = where.conditions(actor)
        conditions["statuses"] += () if where.as_of else ("staged",)
        query, asked = actor.query(**conditions), wanted
        while True:
            if vector is None:
                hits = actor.transaction.search(terms, query, asked)
            else:
                hits = _hybrid().search(actor.transaction, terms, vector, query, asked)
            facts = _one_of_each(actor, [hit.fact for hit in hits])
            if len(facts) >= wanted or len(hits) < asked:
                break
            asked *= 4
        scores = {hit.fact.id: hit.score for hit in hits}
        hits = [Hit(fact, scores[fact.id]) for fact in actor.shown(facts[:wanted])]
        if where.kind is where.topic is where.as_of is None:
            found = sections.search(engine, actor, terms, conditions["wiki"], wanted)
            hits = _mixed(hits, found, same_scale=vector is None)
    if reranker is not None and hits:
        hits = _hybrid().rerank(reranker, text, terms, hits)
    return hits[:limit]


def _mixed(hits: list[Hit], more: list[Hit], same_scale: bool) -> list[Hit]:
    if hits and more and not same_scale:
        shift = hits[0].score - more[0].score
        more = [Hit(hit.fact, hit.score + shift) for hit in more]
    return sorted(hits + more, key=lambda hit: -hit.score)


def _query_vector(engine: Engine, text: str) -> Vectors | None:
    return None if engine.embedder is None else _hybrid().query_vector(engine, text)


def _hybrid() -> ModuleType:
    from mwe_core.operations import hybrid  # It needs NumPy, which a keyword search does not.

    return hybrid


def rules(engine: Engine, user: str) -> list[Fact]:
    with reading(engine, user) as actor:
        now = times.now()
        found = actor.facts(page=RULES_PAGE, statuses=["active"], unended_at=now)
        own = (fact for fact in found if fact.owner in actor.principals)
        return actor.shown(fact for fact in own if fact.has_started(now))


def list_facts(
    engine: Engine, user: str, where: Filter, retired: bool, after: str | None, limit: int | None
) -> list[Fact]:
    if where.as_of is not None and (retired or after is not None or limit is not None):
        raise InvalidInput("A list as of a time comes whole. Leave out all, after and limit.")
    with reading(engine, user) as actor:
        every = {"statuses": (*KEPT, "staged"), "unended_at": None} if retired else {}
        facts = actor.facts(
            **where.conditions(actor) | every,
            after=None if after is None else actor.find(after).id,
            limit=None if limit is None else checked_limit(limit),
        )
        return actor.shown(facts if where.as_of is None else _one_of_each(actor, facts))


def checked_limit(limit: int) -> int:
    if not isinstance(limit, Integral) or limit < 1:
        raise InvalidInput("The limit must be a whole number, 1 or more.")
    return min(int(limit), 1 << 40)


def _one_of_each(actor: Actor, facts: Sequence[Fact]) -> Sequence[Fact]:
    """A look at the past finds merged duplicates. Keep the survivor, or else one of them."""
    merged = [fact for fact in facts if fact.decay_reason == "duplicate"]
    if not merged:
        return facts
    successor: dict[str, str] = {}
    while merged:
        successor |= {fact.id: fact.superseded_by for fact in merged if fact.superseded_by}
        further = actor.facts(
            ids={successor.get(fact.id, fact.id) for fact in merged} - {*successor}
        )
        merged = [
            fact for fact in further if fact.decay_reason == "duplicate" and fact.superseded_by
        ]
    chosen: dict[str, tuple[int, str]] = {}
    for fact in facts:
        root, steps = fact.id, 0
        while root in successor and steps <= len(successor):
            root, steps = successor[root], steps + 1
        chosen[root] = min(chosen.get(root, (steps, fact.id)), (steps, fact.id))
    kept = {fact_id for _, fact_id in chosen.values()}
    return [fact for fact in facts if fact.id in kept]
