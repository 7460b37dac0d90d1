"""Vector search stays right whatever happens to the store behind its copy in memory."""

import tracemalloc
from contextlib import closing, suppress

import numpy as np
import pytest
from attrs import evolve

from mwe_core import ReindexNeeded
from mwe_core.seams import FactQuery
from mwe_core.testing.samples import fact, unit_vectors
from mwe_sql import matrix, mirror, vectors

ACTIVE = FactQuery(readers=["user:ana"], statuses=["active"])


@pytest.fixture
def store(open_store):
    with closing(open_store()) as opened:
        yield opened


@pytest.fixture
def other(open_store):
    """As another process would have it."""
    with closing(open_store()) as opened:
        yield opened


def add(transaction, rows, **fields):
    facts = [fact(**fields) for _ in rows]
    transaction.add_facts(facts)
    transaction.put_vectors([one.id for one in facts], rows)
    return facts


def assert_exact(transaction, queries):
    """Against a scan of the rows as this transaction sees them."""
    facts = transaction.facts(ACTIVE)
    rows = transaction.vectors([one.id for one in facts])
    held = [(one, row) for one, row in zip(facts, rows, strict=True) if row.any()]
    for query, hits in zip(queries, transaction.nearest(queries, ACTIVE, 5), strict=True):
        best = sorted(held, key=lambda pair: -pair[1] @ query)[:5]
        assert [hit.fact for hit in hits] == [one for one, _ in best]


@pytest.mark.parametrize("batch", [2, 40])
def test_search_follows_any_run_of_changes(store, other, monkeypatch, batch):
    monkeypatch.setattr(vectors, "_KEPT_LINES", 8)
    monkeypatch.setattr(mirror, "_REMEMBERED_LINES", 4)
    random, size = np.random.default_rng(batch), 8
    for step in range(120):
        rows = unit_vectors(3, size, seed=step + 1)
        with suppress(ZeroDivisionError), (store, other)[random.integers(2)].writing() as writing:
            facts = writing.facts(FactQuery(readers=None)) or add(writing, -rows[1:])
            chosen, kind = facts[random.integers(len(facts))], random.integers(12)
            if kind < 4:
                add(writing, rows[1:] if kind else -rows[:1])
            elif kind < 6:
                writing.put_vectors([chosen.id], unit_vectors(1, size, seed=1000 + step))
            elif kind < 9:
                status = "forgotten" if chosen.status == "active" else "active"
                writing.update_facts([evolve(chosen, status=status)])
            elif kind < 11:
                writing.erase([chosen.id])
            else:
                writing.clear_index()
            if random.random() < 0.5:
                assert_exact(writing, unit_vectors(batch, size))
            if random.random() < 0.3:
                raise ZeroDivisionError
            size = 20 - size if kind == 11 else size
        if random.random() < 0.5:
            with store.reading() as reading:
                assert_exact(reading, unit_vectors(batch, size))


def test_a_capture_between_searches_reads_only_its_own_row(store, other, monkeypatch):
    read, put = [], matrix.Matrix.put
    monkeypatch.setattr(
        matrix.Matrix, "put", lambda self, rows: (read.extend(rows), put(self, rows))
    )
    for count in (300, *[1] * 30):
        with other.writing() as writing:
            add(writing, unit_vectors(count, seed=len(read)))
        with store.reading() as reading:
            reading.nearest(unit_vectors(40), ACTIVE, 3)
    assert len(read) == 330


def test_a_large_batch_is_scored_in_parts(store, monkeypatch):
    monkeypatch.setattr(mirror, "_SCORES_AT_ONCE", 1 << 16)
    rows = unit_vectors(2000)
    with store.writing() as writing:
        facts = add(writing, rows)
    with store.reading() as reading:
        reading.nearest(rows[:40], ACTIVE, 1)
        tracemalloc.start()
        found = reading.nearest(rows, ACTIVE, 1)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert [hits[0].fact for hits in found] == facts
    assert peak < 2000 * 2000 * 4 / 2


def test_a_vector_of_another_size_asks_for_a_reindex(store):
    with store.writing() as writing:
        add(writing, unit_vectors(2, 8))
    with store.reading() as reading, pytest.raises(ReindexNeeded, match="mwe reindex"):
        reading.nearest(unit_vectors(1, 12), ACTIVE, 1)
