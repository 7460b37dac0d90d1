"""Keys and vectors for facts, and the record that keeps two kinds of them from mixing."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from attrs import frozen

from mwe_core.dedup.keys import fact_keys
from mwe_core.dedup.matcher import key_scheme
from mwe_core.dedup.vectors import EMBEDDED_AT_ONCE, embed
from mwe_core.model.errors import ReindexNeeded
from mwe_core.model.facts import Fact
from mwe_core.operations import index_record
from mwe_core.operations.change import changing, reading
from mwe_core.operations.engine import Engine
from mwe_core.seams import FactQuery, Keys, Transaction, Vectors

_REINDEXED_AT_ONCE = 10_000


@frozen
class Indexed:
    """A row of keys, and perhaps a vector, for each of some facts."""

    build: Mapping[str, Any]
    keys: Keys
    vectors: Vectors | None

    def write(self, transaction: Transaction, facts: Mapping[int, Fact]) -> None:
        """File the facts at these positions."""
        stored = index_record.read(transaction)
        index_record.require_same(stored, self.build)
        if stored != self.build:
            index_record.write(transaction, self.build)
        if facts:
            rows, ids = list(facts), [fact.id for fact in facts.values()]
            transaction.add_keys(ids, self.keys[rows])
            if self.vectors is not None:
                transaction.put_vectors(ids, self.vectors[rows])


def index(engine: Engine, stored: Mapping[str, Any] | None, facts: Sequence[Fact]) -> Indexed:
    """Work out keys and vectors. It may be slow, so call it outside any transaction."""
    build = index_record.wanted(engine)
    index_record.require_same(stored, build)
    if stored and (stored["scheme"] is not None) != hasattr(engine.metric, "keys"):
        raise ReindexNeeded(
            "The metric has gained or lost its keys since the index was built. Run `mwe reindex`."
        )
    return _index(engine, dict(stored or _with_scheme(engine, build)), facts)


def reindex(engine: Engine, user: str, progress: Callable[[int], None]) -> int:
    """Rebuild the index for the present settings, or go on with a rebuild that was cut short."""
    build = _with_scheme(engine, index_record.wanted(engine))
    # A model that cannot run must not cost the old index.
    if engine.embedder is not None:
        build["dimensions"] = embed(engine.embedder, ["mwe"]).shape[1]
    with changing(engine, user) as change:
        stored = index_record.read(change.transaction) or {}
        if "done_to" in stored and build.items() <= stored.items():
            build = stored
        else:
            build["done_to"] = None
            change.transaction.clear_index()
            index_record.write(change.transaction, build)
    size = _REINDEXED_AT_ONCE if engine.embedder is None else EMBEDDED_AT_ONCE
    count = 0
    while True:
        query = FactQuery(
            readers=None, statuses=("active", "superseded"), after=build["done_to"], limit=size
        )
        with reading(engine, user) as actor:
            facts = actor.transaction.facts(query)
        indexed = _index(engine, dict(build), facts) if facts else None
        with changing(engine, user) as change:
            if index_record.read(change.transaction) != build:
                raise ReindexNeeded("Another reindex has taken over. Let it finish.")
            if change.transaction.facts(query) != facts:
                continue  # One was forgotten meanwhile, and must not be filed again.
            if indexed is None:
                del build["done_to"]
                index_record.write(change.transaction, build)
                change.note("reindexed", user, reason=index_record.describe(build))
                return count
            ids = [fact.id for fact in facts]
            change.transaction.add_keys(ids, indexed.keys)
            if indexed.vectors is not None:
                change.transaction.put_vectors(ids, indexed.vectors)
            build["done_to"] = ids[-1]
            index_record.write(change.transaction, build)
        count += len(facts)
        progress(count)


def _with_scheme(engine: Engine, build: dict[str, Any]) -> dict[str, Any]:
    return build | {"scheme": key_scheme(engine.metric)}


def _index(engine: Engine, build: dict[str, Any], facts: Sequence[Fact]) -> Indexed:
    vectors = None
    if engine.embedder is not None:
        vectors = embed(engine.embedder, [fact.text for fact in facts])
        if build.setdefault("dimensions", vectors.shape[1]) != vectors.shape[1]:
            raise ReindexNeeded(
                f"The index holds vectors of {build['dimensions']} dimensions, and the embedder "
                f"now gives {vectors.shape[1]}. Run `mwe reindex`."
            )
    return Indexed(build, fact_keys(facts, engine.metric, build["scheme"]), vectors)
