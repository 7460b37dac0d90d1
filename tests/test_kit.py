"""The bundled plugins pass the conformance kit, and broken ones do not."""

import inspect
import subprocess
import sys
import threading
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

import numpy as np
import pytest
from attrs import evolve

from mwe_core.seams import Setup, Verdict
from mwe_core.seams.registry import Registry
from mwe_core.testing import CuratorTests, EmbedderTests, MetricTests, StoreTests
from mwe_core.testing.samples import EVERYTHING
from mwe_sql.transaction import SqlTransaction
from mwe_sqlite.store import SqliteStore
from support import WordCounts, slow


def bundled(seam, name):
    return Registry().make(seam, Setup(Path(), name or "onnx", {}, bundled))


@pytest.mark.slow
class TestStore(StoreTests):
    """`open_store` is in conftest.py, and gives each store in turn."""


class TestMetric(MetricTests):
    @pytest.fixture(params=["jaccard6", "token-jaccard", slow("cosine"), slow("semantic")])
    def metric(self, request):
        return bundled("metric", request.param)


class TestCurator(CuratorTests):
    @pytest.fixture(params=["careful", "threshold", slow("nli")])
    def curator(self, request):
        return bundled("curator", request.param)


@pytest.mark.slow
class TestEmbedder(EmbedderTests):
    """`openai` goes through the kit in models/, where its server is."""

    @pytest.fixture(params=["onnx", "sentence-transformers"])
    def embedder(self, request):
        return bundled("embedder", request.param)


@pytest.mark.slow
def test_mwe_runs_without_pytest():
    code = "import sys; sys.modules['pytest'] = None; import mwe_core.cli as cli; "
    code += "sys.exit(cli.main(['capture', 'Buy milk']))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


def assert_fails(kit, name, **fixtures):
    (test,) = (getattr(kit(), own) for own in dir(kit) if own.startswith(f"test_{name}"))
    fixtures["stop"] = KeyboardInterrupt
    with pytest.raises(AssertionError):
        test(*(fixtures[wanted] for wanted in inspect.signature(test).parameters))


class Autocommit:
    """A transaction in name only: each call is one of its own."""

    def __init__(self, begin):
        self._begin = begin

    def __getattr__(self, name):
        def call(*arguments):
            with self._begin() as transaction:
                return getattr(transaction, name)(*arguments)

        return call


class NoLock(SqliteStore):
    def writing(self):
        return nullcontext(Autocommit(super().writing))


class ThreadLockOnly(SqliteStore):
    lock = threading.Lock()

    @contextmanager
    def writing(self):
        with self.lock:
            yield Autocommit(super().writing)


class NoSnapshot(SqliteStore):
    def reading(self):
        return nullcontext(Autocommit(super().reading))


class NoSolePass(SqliteStore):
    def sole_pass(self):
        return nullcontext(True)


class PassOfOneProcess(SqliteStore):
    lock = threading.Lock()

    def sole_pass(self):
        return nullcontext(self.lock.acquire(blocking=False))


class CommitsWhenInterrupted(SqliteStore):
    @contextmanager
    def writing(self):
        with super().writing() as transaction:
            try:
                yield transaction
                return
            except KeyboardInterrupt:
                pass
        raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("broken", "test"),
    [
        (NoLock, "threads_write_one"),
        (NoLock, "an_exception_undoes"),
        pytest.param(ThreadLockOnly, "processes_write_one", marks=pytest.mark.slow),
        (NoSnapshot, "a_reader_keeps"),
        (NoSolePass, "one_pass"),
        pytest.param(PassOfOneProcess, "processes_take_the_pass", marks=pytest.mark.slow),
        (CommitsWhenInterrupted, "an_exception_undoes"),
    ],
)
def test_a_store_without_its_locks_fails(tmp_path, capfd, broken, test):
    with closing(broken(tmp_path / "db")) as store:
        assert_fails(StoreTests, test, store=store, open_store=lambda: broken(tmp_path / "db"))
    assert capfd.readouterr().err == ""  # Not merely because a process could not start.


def for_anyone(real, given, query, limit):
    return real(given, evolve(query, readers=None), limit)


def ranked_among_all(real, terms, query, limit):
    return [hit for hit in real(terms, EVERYTHING, 999) if query.matches(hit.fact)][:limit]


def cut_then_filtered(real, vectors, query, limit):
    found = real(vectors, EVERYTHING, 100 * limit)
    return [[hit for hit in hits if query.matches(hit.fact)][:limit] for hits in found]


def limited_then_filtered(real, query):
    return list(filter(query.matches, real(evolve(query, readers=None))))


FIRST_SEEN = {}


def as_first_seen(real, keys, query, depth):
    return FIRST_SEEN.setdefault(repr(query), real(keys, query, depth))


@pytest.mark.parametrize(
    ("method", "fault", "test"),
    [
        ("search", for_anyone, "every_condition_holds_in"),
        ("buckets", for_anyone, "every_condition_holds_in"),
        ("nearest", for_anyone, "every_condition_holds_in"),
        ("buckets", as_first_seen, "every_condition_holds_in"),
        ("facts", limited_then_filtered, "facts_stay_in"),
        ("search", ranked_among_all, "search_tells_nothing"),
        ("nearest", cut_then_filtered, "nearest_filters"),
        ("nearest", lambda real, *given: real(*given)[::-1], "nearest_ranks"),
        ("vectors", lambda real, ids: real(sorted(ids)), "vectors_come_back"),
        ("count", lambda real, query: real(EVERYTHING), "every_condition_of_a_query"),
        ("journal", lambda real, q: real(evolve(q, readers=None)), "every_condition_of_a_journal"),
        ("erase", lambda real, ids: None, "erasing_drops"),
        ("erase", lambda real, ids: None, "erasing_clears"),
    ],
)
def test_a_store_with_one_fault_fails(tmp_path, monkeypatch, method, fault, test):
    real = getattr(SqlTransaction, method)
    monkeypatch.setattr(
        SqlTransaction, method, lambda self, *given: fault(real.__get__(self), *given)
    )
    with closing(SqliteStore(tmp_path / "db")) as store:
        assert_fails(StoreTests, test, store=store)


def test_a_missing_method_is_named(tmp_path, monkeypatch):
    monkeypatch.delattr(SqlTransaction, "erase")
    with closing(SqliteStore(tmp_path / "db")) as store, pytest.raises(TypeError, match="erase"):
        StoreTests().test_it_has_every_method(store)


@pytest.mark.parametrize(
    ("seam", "method", "fault", "test"),
    [
        ("embedder", "embed", lambda real, texts: real(texts)[::-1], "vectors_come"),
        ("embedder", "embed", lambda real, texts: real(sorted(texts, key=len)), "vectors_come"),
        ("embedder", "embed", lambda real, texts: real(texts[:100]), "vectors_come"),
        ("embedder", "embed", lambda real, texts: np.ones((len(texts), 8)), "unrelated"),
        ("embedder", "embed", lambda real, texts: np.multiply(real(texts), np.nan), "any_text"),
        ("metric", "score", lambda real, a, b: float(a in b), "a_score_is"),
        ("metric", "score", lambda real, a, b: 100 * real(a, b), "equal_texts"),
        ("metric", "keys", lambda real, texts, s: real(texts, s) + len(texts), "close_texts"),
        ("curator", "judge", lambda real, pairs: real(pairs[::-1]), "a_verdict"),
        ("curator", "judge", lambda real, pairs: [Verdict(True, "")] * len(pairs), "unrelated"),
        ("curator", "judge", lambda real, pairs: [Verdict(False, "")] * len(pairs), "a_text"),
    ],
)
def test_a_part_with_one_fault_fails(seam, method, fault, test):
    kit, part = {
        "embedder": (EmbedderTests, WordCounts(64)),
        "metric": (MetricTests, bundled("metric", "jaccard6")),
        "curator": (CuratorTests, bundled("curator", "careful")),
    }[seam]
    real = getattr(part, method)
    setattr(part, method, lambda *given: fault(real, *given))
    assert_fails(kit, test, **{seam: part})
