"""The kit for a store."""

from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

import pytest

from mwe_core.memory import Memory
from mwe_core.seams import Store
from mwe_core.testing.store_indexes import IndexTests
from mwe_core.testing.store_locks import LockTests
from mwe_core.testing.store_rows import RowTests


class StoreTests(RowTests, IndexTests, LockTests):
    """Asks for the fixture `open_store`: a function of no arguments that gives a new `Store` at
    each call, all on the same data, which is empty when the test starts. Other
    processes call it too, so it may refer to a path or a URL but not to an open connection."""

    @pytest.fixture
    def store(self, open_store: Callable[[], Store]) -> Iterator[Store]:
        with closing(open_store()) as opened:
            yield opened

    def test_the_engine_runs_on_it(self, store: Store, tmp_path: Path) -> None:
        with Memory.open(
            tmp_path, user="ana", store=store, metric="jaccard6", curator="careful", embedder="none"
        ) as ana:
            old = ana.capture("Buy milk").fact_id
            assert ana.capture("buy milk.").action == "skipped"
            assert ana.as_user("ben").capture("Buy milk").action == "captured"
            new = ana.supersede(old, "Buy oat milk").fact_id
            assert [hit.fact.id for hit in ana.search("milk")] == [new]
            assert ana.reindex() == 3
            assert ana.capture("Buy oat milk").action == "skipped"
            ana.forget(new, purge=True)
            assert ana.search("milk") == []
