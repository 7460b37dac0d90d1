"""A change of readers, which may give a fact another owner or make a fact of a skipped text."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from mwe_core.model.errors import MweError
from mwe_core.model.facts import Fact
from mwe_core.operations import index_record
from mwe_core.operations.change import Change, changing
from mwe_core.operations.engine import Engine
from mwe_core.seams import FactQuery

log = logging.getLogger("mwe")


@contextmanager
def changing_readers(engine: Engine, user: str) -> Iterator[Change]:
    """A change that files such facts too: their keys as it commits, and their vectors after.

    Which they are is known only under the lock, and no model may stop a fact from going private.
    """
    with changing(engine, user) as change:
        yield change
        filed = [one for one in change.updated.values() if one.status in ("active", "superseded")]
        returned = [one for one in filed if change.earlier[one.id].is_repeat and not one.is_repeat]
        moved = [one for one in filed if change.earlier[one.id].owner != one.owner]
        facts = returned + moved
        if build := index_record.read(change.transaction) if facts else None:
            from mwe_core.dedup.keys import fact_keys  # It needs NumPy.

            scheme = build["scheme"] if build["metric"] == engine.settings.parts["metric"] else None
            keys = fact_keys(facts, engine.metric, scheme)
            change.transaction.add_keys([fact.id for fact in facts], keys)
    if build and build["model"] and returned:
        try:
            _embed(engine, returned)
        except MweError as error:
            log.warning("A fact has no vector until `mwe doctor --fix` has run. %s", error)


def _embed(engine: Engine, facts: list[Fact]) -> None:
    from mwe_core.operations.indexing import index

    ids = [fact.id for fact in facts]
    with engine.store.reading() as transaction:
        build = index_record.read(transaction)
        if transaction.vectors(ids).any(axis=1).all():
            return
    indexed = index(engine, build, facts)
    with engine.store.writing() as transaction:
        unchanged = set(transaction.facts(FactQuery(readers=None, ids=ids)))
        indexed.write(transaction, {at: one for at, one in enumerate(facts) if one in unchanged})
