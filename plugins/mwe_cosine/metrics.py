"""Cosine scores a contradiction as high as a paraphrase, so these only ever nominate."""

from collections.abc import Sequence

import numpy as np

from mwe_core.seams import Embedder, KeyedMetric, Keys


class Cosine:
    threshold = merge_threshold = 0.8

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    def score(self, a: str, b: str) -> float:
        one, other = np.asarray(self._embedder.embed(sorted((a, b))), np.float64)
        lengths = np.linalg.norm(one) * np.linalg.norm(other)
        return self.score_embedded(a, b, float(one @ other / lengths) if lengths else 0)

    def score_embedded(self, a: str, b: str, cosine: float) -> float:
        # Rounded, so that the last bits of another machine's arithmetic change no verdict.
        return 1.0 if a == b else round(min(1.0, max(0.0, cosine)), 4)


class CosineOrKeyed(Cosine):
    """The higher of two scores, so that what a model fails to see as close is still nominated."""

    def __init__(self, embedder: Embedder, literal: KeyedMetric) -> None:
        super().__init__(embedder)
        self._literal = literal
        self.lowest_keyed_threshold = literal.lowest_keyed_threshold

    def score_embedded(self, a: str, b: str, cosine: float) -> float:
        return max(super().score_embedded(a, b, cosine), self._literal.score(a, b))

    def key_scheme(self) -> str:
        return self._literal.key_scheme()

    def keys(self, texts: Sequence[str], scheme: str) -> Keys:
        return self._literal.keys(texts, scheme)
