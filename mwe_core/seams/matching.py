"""The metric, curator and embedder seams.

A metric or curator may set `quick = True` to say that it takes microseconds and waits for
nothing. Only then is it ever called while a write lock is held.
"""

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING, Protocol

from attrs import frozen

from mwe_core.model.facts import Fact
from mwe_core.model.times import day
from mwe_core.seams.store import Keys

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Metric(Protocol):
    """Scores two texts. With no more than this, a write scans the facts in its scope.

    Consolidation starts from its `merge_threshold`, else from 0.9, and never under the threshold
    of a capture.
    """

    @property
    def threshold(self) -> float:
        """The default score from which a pair is nominated."""

    def score(self, a: str, b: str) -> float:
        """From 0 to 1, the same in either order, and 1 for equal texts."""


class KeyedMetric(Metric, Protocol):
    """A metric whose close texts share a key, so that a write needs no scan.

    A metric has all three of these members, or none.
    """

    @property
    def lowest_keyed_threshold(self) -> float:
        """Under this threshold the keys would miss pairs, and a write scans."""

    def key_scheme(self) -> str:
        """All that keys depend on. The store keeps it until the next reindex."""

    def keys(self, texts: Sequence[str], scheme: str) -> Keys:
        """A row of 64-bit integers for each text, all of one length.

        Raises `ReindexNeeded` for a scheme it cannot follow.
        """


class VectorMetric(Metric, Protocol):
    """A metric on the embedder's vectors. Its candidates are the nearest whose cosine reaches the
    threshold, beside any that its keys find."""

    def score_embedded(self, a: str, b: str, cosine: float) -> float:
        """What `score` gives, when the texts' vectors are known."""


@frozen
class Pair:
    """A nominated pair. Its score may be under the threshold if the texts share a form."""

    older: str
    newer: str
    similarity: float
    threshold: float


@frozen
class Verdict:
    duplicate: bool
    reason: str


@frozen
class Standing:
    """What survivors are chosen by. Dates are UTC days, since notes hold no more."""

    id: str
    kind: str
    created: date | None
    verified: date | None

    @classmethod
    def of(cls, fact: Fact) -> Standing:
        return cls(fact.stable_id, fact.kind, fact.created.date(), day(fact.verified))


class Curator(Protocol):
    """To choose survivors too, add `precedence(standing)`: a sort key, lowest for the best.

    To speed up `mwe dedup`, add `fingerprints(texts)`: an array with a `uint64` for each text,
    equal for any two that it would call duplicates.
    """

    def judge(self, pairs: Sequence[Pair]) -> Sequence[Verdict]:
        """One verdict for each pair, in order. A distinct pair's reason names the difference."""


class Embedder(Protocol):
    """If its model cannot read every text, add `unread(text)`: the characters that it cannot read,
    as a string. Two texts that differ in those are not scored as alike, whatever their vectors.
    """

    @property
    def model(self) -> str:
        """Names the vector space. Vectors of two models are never mixed."""

    def embed(self, texts: Sequence[str]) -> ArrayLike:
        """One vector for each text, in order."""


class Reranker(Protocol):
    def relevance(self, query: str, texts: Sequence[str]) -> Sequence[float]:
        """A score for each text, in order. Higher answers the query better."""
