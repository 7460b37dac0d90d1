"""The kits for a metric, a curator and an embedder."""

from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, product
from typing import Any

import numpy as np
import pytest

from mwe_core.dedup.answers import as_keys, as_score, as_verdicts
from mwe_core.seams import Curator, Embedder, Metric, Pair, Vectors
from mwe_core.seams.checks import require_fit

_SENTENCE = "The kiln in the east studio is serviced on Fridays by the team from the harbour depot"
_TEXTS = (
    _SENTENCE,
    f"{_SENTENCE}.",
    f"{_SENTENCE} too",
    "Ana takes 5 mg of warfarin every evening",
    "Buy milk",
    "x",
    "?!",
    "下周三在仓库盘点库存",
    "Café Müller 🔥\nopens at nine",
    "Invoices go to accounts by the end of the month. " * 200,
)
_ROUNDING = 1e-4


class MetricTests:
    """Asks for the fixture `metric`."""

    def test_it_fits_its_seam(self, metric: Metric) -> None:
        require_fit("metric", metric)

    def test_equal_texts_score_one(self, metric: Metric) -> None:
        for text in _TEXTS:
            assert metric.score(text, text) == pytest.approx(1, abs=_ROUNDING), text

    def test_a_score_is_in_range_and_the_same_both_ways(self, metric: Metric) -> None:
        for a, b in combinations(_TEXTS, 2):
            score = as_score(metric.score(a, b))
            assert metric.score(b, a) == pytest.approx(score, abs=_ROUNDING), (a, b)

    def test_unrelated_texts_are_not_nominated(self, metric: Metric) -> None:
        assert metric.score(_SENTENCE, "Buy milk") < metric.threshold

    def test_threads_may_share_it(self, metric: Metric) -> None:
        olders, newers = zip(*combinations(_TEXTS[:6], 2), strict=True)
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(metric.score, olders, newers))
        assert together == pytest.approx(
            list(map(metric.score, olders, newers, strict=True)), abs=_ROUNDING
        )

    def test_close_texts_share_a_key_or_else_it_promises_none(self, metric: Any) -> None:
        """A write trusts `lowest_keyed_threshold`, and looks no further than the keys."""
        if not hasattr(metric, "key_scheme"):
            assert not hasattr(metric, "lowest_keyed_threshold")
            return
        scheme = metric.key_scheme()
        assert isinstance(scheme, str)
        rows = as_keys(metric.keys(_TEXTS, scheme), len(_TEXTS))
        alone = [set(as_keys(metric.keys([text], scheme), 1)[0].tolist()) for text in _TEXTS]
        for a, b in product(range(len(_TEXTS)), repeat=2):
            if metric.score(_TEXTS[a], _TEXTS[b]) >= metric.lowest_keyed_threshold:
                assert alone[a] & set(rows[b].tolist()), (_TEXTS[a], _TEXTS[b])


_PAIRS = (
    Pair(_SENTENCE, _SENTENCE, 1, 0.85),
    Pair(_SENTENCE, "Buy milk", 0, 0.85),
    Pair("Buy milk", "Buy milk.", 0.75, 0.85),
    Pair("Ana takes 5 mg of warfarin", "Ana takes 50 mg of warfarin", 0.9, 0.85),
    Pair("下周三在仓库盘点库存", "?!", 0, 0.85),
    Pair(_TEXTS[-1], _TEXTS[-1] + "Or not.", 0.9, 0.85),
)


def _duplicates(curator: Curator, *pairs: Pair) -> list[bool]:
    return [verdict.duplicate for verdict in as_verdicts(curator.judge(pairs), len(pairs))]


class CuratorTests:
    """Asks for the fixture `curator`."""

    def test_it_fits_its_seam(self, curator: Curator) -> None:
        require_fit("curator", curator)

    def test_a_text_repeats_itself(self, curator: Curator) -> None:
        pairs = [Pair(text, text, 1, 0.85) for text in _TEXTS]
        assert _duplicates(curator, *pairs) == [True] * len(pairs)

    def test_unrelated_texts_are_distinct_with_a_reason(self, curator: Curator) -> None:
        (verdict,) = curator.judge([_PAIRS[1]])
        assert not verdict.duplicate
        assert verdict.reason.strip()

    def test_a_verdict_does_not_depend_on_the_batch(self, curator: Curator) -> None:
        alone = [duplicate for pair in _PAIRS for duplicate in _duplicates(curator, pair)]
        assert len(alone) == len(_PAIRS)
        assert _duplicates(curator, *_PAIRS) == alone
        assert _duplicates(curator, *_PAIRS[::-1], *_PAIRS) == alone[::-1] + alone

    def test_threads_may_share_it(self, curator: Curator) -> None:
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(lambda pair: _duplicates(curator, pair)[0], _PAIRS))
        assert together == _duplicates(curator, *_PAIRS)


def _embedded(embedder: Embedder, *texts: str) -> Vectors:
    return np.asarray(embedder.embed(texts), np.float32)


def _assert_close(found: Vectors, wanted: Vectors) -> None:
    """Models round differently in batches of different shapes."""
    assert found.shape == wanted.shape
    distances, lengths = (np.linalg.norm(rows, axis=1) for rows in (found - wanted, wanted))
    assert (distances <= 0.02 * lengths).all(), distances


class EmbedderTests:
    """Asks for the fixture `embedder`."""

    def test_its_model_has_a_lasting_name(self, embedder: Embedder) -> None:
        require_fit("embedder", embedder)
        name = embedder.model
        assert name.strip()
        embedder.embed([_SENTENCE])
        assert embedder.model == name

    def test_any_text_gets_one_finite_vector(self, embedder: Embedder) -> None:
        vectors = _embedded(embedder, *_TEXTS)
        assert (vectors.ndim, len(vectors)) == (2, len(_TEXTS))
        assert np.isfinite(vectors).all()

    def test_unrelated_texts_point_different_ways(self, embedder: Embedder) -> None:
        a, b = _embedded(embedder, _SENTENCE, "Buy milk")
        assert a @ b < 0.999 * np.linalg.norm(a) * np.linalg.norm(b)

    def test_vectors_come_in_the_order_of_the_texts(self, embedder: Embedder) -> None:
        alone = np.concatenate([_embedded(embedder, text) for text in _TEXTS])
        # With repeats, and more of them than most models take at once.
        order = np.random.default_rng(0).integers(len(_TEXTS) - 1, size=150).tolist()
        order.insert(70, len(_TEXTS) - 1)
        _assert_close(_embedded(embedder, *(_TEXTS[at] for at in order)), alone[order])

    def test_threads_may_share_it(self, embedder: Embedder) -> None:
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(lambda text: _embedded(embedder, text), _TEXTS))
        _assert_close(np.concatenate(together), _embedded(embedder, *_TEXTS))
