"""Cosine scores a contradiction as high as a paraphrase, so these only ever nominate."""

import re
from collections.abc import Sequence

import numpy as np

from mwe_core.seams import Embedder, KeyedMetric, Keys
from mwe_core.text import word_set

_PIECE = re.compile(r"""\w+|[^\w\s.,;:!'"‘’“”]""")
_LONG_SHARE = 500  # Characters that two texts share, among which a difference is lost.
_SAME_VECTOR = 0.9999


class Cosine:
    threshold = merge_threshold = 0.8

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    def score(self, a: str, b: str) -> float:
        return self.score_embedded(a, b, self._cosine(a, b))

    def score_embedded(self, a: str, b: str, cosine: float) -> float:
        if a == b:
            return 1.0
        if self._misses_difference(a, b, cosine):
            return 0.0
        if middles := _middles(a, b):
            cosine = min(cosine, self._cosine(*middles)) if all(middles) else 0
        # Rounded, so that the last bits of another machine's arithmetic change no verdict.
        return round(min(1.0, max(0.0, cosine)), 4)

    def _cosine(self, a: str, b: str) -> float:
        one, other = np.asarray(self._embedder.embed(sorted((a, b))), np.float64)
        lengths = np.linalg.norm(one) * np.linalg.norm(other)
        return float(one @ other / lengths) if lengths else 0

    def _misses_difference(self, a: str, b: str, cosine: float) -> bool:
        """Whether the texts differ in something that the model cannot read."""
        if hasattr(self._embedder, "unread"):
            return bool(self._embedder.unread(a) != self._embedder.unread(b))
        # A server does not say. One vector for other foreign words shows that it read neither.
        return cosine >= _SAME_VECTOR and not all(map(str.isascii, word_set(a) ^ word_set(b)))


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


def _middles(a: str, b: str) -> tuple[str, str] | None:
    """What is left of two texts without a long start and end that they share, if they differ."""
    if min(len(a), len(b)) < _LONG_SHARE:
        return None
    one, other = _PIECE.findall(a.casefold()), _PIECE.findall(b.casefold())
    shared = 0
    for _ in ("end", "start"):
        while one and other and one[-1] == other[-1]:
            shared += len(one.pop()) + 1
            other.pop()
        one.reverse()
        other.reverse()
    return (" ".join(one), " ".join(other)) if shared >= _LONG_SHARE and one != other else None
