"""A store's transactions are atomic and isolated, among threads and processes."""

import multiprocessing
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from typing import Any

import cloudpickle
import pytest

from mwe_core.seams import JournalQuery, Store
from mwe_core.testing.samples import EVERYTHING, entry, fact, unit_vectors

Opener = Callable[[], Store]

_WRITERS = 4
_PATIENCE = 60  # Seconds. Only a store that fails takes this long.
# Not forked, which could copy a lock that another thread of the test run holds.
_PROCESSES = multiprocessing.get_context("spawn")


def _add_unless_there(store: Store, start: Any) -> None:
    """Dedup at its barest, with a pause in which another writer would get in if it could."""
    with store.writing():
        pass
    start.wait(_PATIENCE)
    with store.writing() as writing:
        if not writing.count(EVERYTHING):
            time.sleep(0.2)
            writing.add_facts([fact()])
        writing.put_record("turns", fact().id, writing.facts(EVERYTHING)[0].id)


def _assert_one_was_added(store: Store) -> None:
    with store.reading() as reading:
        ids = [one.id for one in reading.facts(EVERYTHING)]
        assert len(ids) == 1
        assert list(reading.records("turns").values()) == ids * _WRITERS


def _write_in_turn(open_store: Opener, start: Any) -> None:
    _add_unless_there(open_store(), start)


def _try_for_the_pass(open_store: Opener, tried: Any, holders: Any) -> None:
    with open_store().sole_pass() as had:
        with holders.get_lock():
            holders.value += had
        tried.wait(_PATIENCE)


def _die_while_writing(open_store: Opener) -> None:
    store = open_store()
    with store.sole_pass() as had, store.writing() as writing:
        writing.add_facts([fact()])
        os._exit(0 if had else 1)


def _run_with_opener(work: Callable[..., None], opener: bytes, *more: Any) -> None:
    work(cloudpickle.loads(opener), *more)


def _run_in_processes(
    count: int, work: Callable[..., None], open_store: Opener, *more: Any
) -> None:
    """cloudpickle sends a fixture's lambda or inner function, which pickle cannot."""
    arguments = (work, cloudpickle.dumps(open_store), *more)
    processes = [
        _PROCESSES.Process(target=_run_with_opener, args=arguments, daemon=True)
        for _ in range(count)
    ]
    for process in processes:
        process.start()
    for process in processes:
        process.join(_PATIENCE)
    assert [process.exitcode for process in processes] == [0] * count


class LockTests:
    def test_threads_write_one_at_a_time(self, store: Store) -> None:
        start = threading.Barrier(_WRITERS)
        with ThreadPoolExecutor(_WRITERS) as pool:
            turns = [pool.submit(_add_unless_there, store, start) for _ in range(_WRITERS)]
        assert [turn.exception() for turn in turns] == [None] * _WRITERS
        _assert_one_was_added(store)

    def test_processes_write_one_at_a_time(self, open_store: Opener) -> None:
        _run_in_processes(_WRITERS, _write_in_turn, open_store, _PROCESSES.Barrier(_WRITERS))
        with closing(open_store()) as store:
            _assert_one_was_added(store)

    @pytest.mark.parametrize("stop", [ZeroDivisionError, KeyboardInterrupt])
    def test_an_exception_undoes_the_whole_write(
        self, store: Store, stop: type[BaseException]
    ) -> None:
        one, vector = fact(), unit_vectors(1)
        with store.writing() as writing:
            writing.add_facts([one])
        with pytest.raises(stop), store.writing() as writing:
            writing.add_facts([fact()])
            writing.put_vectors([one.id], vector)
            writing.add_entries([entry("captured", one)])
            writing.put_record("names", "ana", 1)
            assert writing.count(EVERYTHING) == 2
            assert len(writing.nearest(vector, EVERYTHING, 5)[0]) == 1
            raise stop
        with store.reading() as reading:
            assert reading.facts(EVERYTHING) == [one]
            assert reading.nearest(vector, EVERYTHING, 5) == [[]]
            assert reading.journal(JournalQuery(readers=None)) == []
            assert reading.record("names", "ana") is None

    def test_a_reader_keeps_its_snapshot_and_waits_for_no_writer(
        self, store: Store, open_store: Opener
    ) -> None:
        first, second, rows = fact(), fact(), unit_vectors(2)

        def seen(transaction: Any) -> tuple[int, int]:
            return transaction.count(EVERYTHING), len(transaction.nearest(rows, EVERYTHING, 5)[0])

        def look() -> tuple[int, int]:
            with store.reading() as reading:
                return seen(reading)

        with store.writing() as writing:
            writing.add_facts([first])
            writing.put_vectors([first.id], rows[:1])
        with closing(open_store()) as other, store.reading() as early:
            assert seen(early) == (1, 1)
            with ThreadPoolExecutor(1) as pool, other.writing() as writing:
                writing.add_facts([second])
                writing.put_vectors([second.id], rows[1:])
                assert pool.submit(look).result(_PATIENCE) == (1, 1)
            assert look() == (2, 2)
            assert seen(early) == (1, 1)

    def test_one_pass_runs_at_a_time(self, store: Store, open_store: Opener) -> None:
        with closing(open_store()) as other:
            with suppress(ZeroDivisionError), store.sole_pass() as had:
                assert had
                for rival in (other, store, other):
                    with rival.sole_pass() as also, rival.writing() as writing:
                        assert not also
                        writing.add_facts([fact()])
                raise ZeroDivisionError
            with other.sole_pass() as had:
                assert had

    def test_processes_take_the_pass_one_at_a_time(self, open_store: Opener) -> None:
        holders = _PROCESSES.Value("i")
        _run_in_processes(2, _try_for_the_pass, open_store, _PROCESSES.Barrier(2), holders)
        assert holders.value == 1

    def test_a_process_that_dies_lets_go_and_leaves_nothing(self, open_store: Opener) -> None:
        _run_in_processes(1, _die_while_writing, open_store)
        with closing(open_store()) as store:
            with store.writing() as writing:
                assert writing.count(EVERYTHING) == 0
            deadline = time.monotonic() + _PATIENCE  # A server takes a moment to notice.
            while True:
                with store.sole_pass() as had:
                    if had:
                        return
                assert time.monotonic() < deadline
                time.sleep(0.05)
