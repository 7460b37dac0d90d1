"""The one place where a pair of texts is nominated and judged."""

from collections.abc import Callable, Mapping, Sequence
from typing import cast

import numpy as np

from mwe_core.dedup.answers import as_score, as_verdicts
from mwe_core.dedup.vectors import embed
from mwe_core.model.results import Similar
from mwe_core.seams import Curator, Embedder, Metric, Pair, VectorMetric, Vectors, Verdict
from mwe_core.seams.registry import blame


def key_scheme(metric: Metric) -> str | None:
    """None for a metric that gives no keys."""
    if not hasattr(metric, "key_scheme"):
        return None
    with blame("The metric"):
        scheme = metric.key_scheme()
        if not isinstance(scheme, str):
            raise TypeError(f"key_scheme must give a string, not {scheme!r}.")
    return scheme


def is_nominee(similarity: float, threshold: float, same_form: bool) -> bool:
    return same_form or similarity >= threshold


class Matcher:
    """A metric, a curator and a threshold, for the length of one operation."""

    def __init__(
        self,
        metric: Metric,
        curator: Curator,
        threshold: float,
        metric_name: str,
        embedder: Embedder | None = None,
    ) -> None:
        """`embedder` is given for a vector metric, and only then."""
        self.metric, self.curator, self.threshold = metric, curator, threshold
        self.metric_name, self._embedder = metric_name, embedder
        self.uses_vectors = embedder is not None
        self.quick = getattr(metric, "quick", False) and getattr(curator, "quick", False)
        self.scans = not self.uses_vectors and threshold < getattr(
            metric, "lowest_keyed_threshold", 2
        )
        self.score: Callable[[str, str], float] = (
            metric.score if embedder is None else self._score_embedded
        )
        self._verdicts: dict[Pair, Verdict] = {}
        self._vectors: dict[str, Vectors] = {}

    def learn(self, texts: Sequence[str], vectors: Vectors) -> None:
        """Take vectors that are at hand, so that they are not worked out again."""
        self._vectors.update(pair for pair in zip(texts, vectors, strict=True) if pair[1].any())

    def vectors_of(self, texts: Sequence[str]) -> Vectors:
        if new := list(dict.fromkeys(text for text in texts if text not in self._vectors)):
            self._vectors.update(zip(new, embed(cast(Embedder, self._embedder), new), strict=True))
        return np.stack([self._vectors[text] for text in texts])

    def unread(self, texts: Sequence[str]) -> list[str]:
        """What the embedder cannot read of each text."""
        unread = getattr(self._embedder, "unread", lambda text: "")
        return list(map(unread, texts))

    def drop_memory(self) -> None:
        """Between batches, so that a long import does not hold every vector and verdict."""
        self._verdicts, self._vectors = {}, {}

    def _score_embedded(self, a: str, b: str) -> float:
        one, other = self.vectors_of((a, b))
        return cast(VectorMetric, self.metric).score_embedded(a, b, float(one @ other))

    def nominate(self, text: str, candidates: Mapping[str, bool]) -> list[Pair]:
        """The pairs worth judging, best first.

        `candidates` says of each older text whether it shares a form with this one, which
        nominates it at any score.
        """
        score, threshold = self.score, self.threshold
        with blame(f"The metric {self.metric_name!r}"):
            scored = [(as_score(score(older, text)), older) for older in candidates]
        return [
            Pair(older, text, similarity, threshold)
            for similarity, older in sorted(scored, reverse=True)
            if is_nominee(similarity, threshold, candidates[older])
        ]

    def judge(self, pairs: Sequence[Pair]) -> Sequence[Verdict]:
        if self.quick:
            return self._ask(pairs)
        # A slow curator is not asked twice when a write has to try again.
        new = [pair for pair in pairs if pair not in self._verdicts]
        self._verdicts.update(zip(new, self._ask(new), strict=True))
        return [self._verdicts[pair] for pair in pairs]

    def reversed_reason(self, text: str, near: Similar) -> str:
        """A near match's difference, from `text` to it rather than the other way."""
        (verdict,) = self.judge([Pair(text, near.text, near.similarity, self.threshold)])
        return near.reason if verdict.duplicate else verdict.reason

    def _ask(self, pairs: Sequence[Pair]) -> Sequence[Verdict]:
        if not pairs:
            return []
        with blame(f"The curator {type(self.curator).__name__}"):
            return as_verdicts(self.curator.judge(pairs), len(pairs))
