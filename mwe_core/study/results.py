"""What `dedup` and `compare` return."""

from collections.abc import Mapping
from typing import Any

import attrs
from attrs import field, frozen


@frozen
class NearPair:
    """`a` and `b` are lines, counted from 1, and `a` comes first."""

    a: int
    b: int
    similarity: float
    duplicate: bool
    reason: str
    a_text: str
    b_text: str


@frozen
class Deduplicated:
    pairs: tuple[NearPair, ...]
    dropped: tuple[int, ...]
    """The lines that repeat an earlier one that is kept."""
    rows: int
    metric: str
    threshold: float


@frozen
class LabelledPair:
    line: int
    a: str
    b: str
    duplicate: bool
    category: str | None


@frozen
class Outcome:
    """What a capture of `b` does when `a` is stored."""

    pair: LabelledPair
    similarity: float
    merged: bool
    reason: str
    merged_up_to: float
    """The highest threshold at which the pair is merged, or -1 if it never is."""


@frozen
class Estimate:
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1%} {self.interval}"

    @property
    def interval(self) -> str:
        return f"({self.low * 100:.1f}–{self.high * 100:.1f})"


@frozen
class Share(Estimate):
    count: int
    total: int


@frozen
class Tuned:
    """The threshold that one half of the pairs chose, and how it did on the other half."""

    threshold: float
    caught: Share
    wrongly_merged: Share
    toml: str
    caught_in_tuning: float
    """On the first half. Combinations are ranked by it, so that `caught` is no lucky best."""


@frozen
class Category:
    name: str
    caught: Share | None
    wrongly_merged: Share | None


@frozen
class Result:
    """One combination on one set of pairs."""

    set: str
    metric: str
    curator: str
    embedder: str | None
    model: str | None
    threshold: float
    caught: Share
    wrongly_merged: Share
    precision: Share | None
    """None if nothing was merged."""
    f1: Estimate
    average_precision: Estimate
    pairs_per_second: float
    tuned: Tuned | None
    """None if no threshold keeps within the budget, or a class has only one pair."""
    categories: tuple[Category, ...]
    outcomes: tuple[Outcome, ...] = field(repr=False)

    @property
    def scorer(self) -> str:
        return f"{self.metric} ({self.embedder})" if self.embedder else self.metric

    @property
    def name(self) -> str:
        return f"{self.scorer} + {self.curator}"

    @property
    def headline(self) -> tuple[Estimate | None, ...]:
        return self.caught, self.wrongly_merged, self.precision, self.f1, self.average_precision


@frozen
class PairSet:
    name: str
    duplicates: int
    distinct: int
    sha256: str
    """Of the texts and labels, so the same in any file format."""
    pairs: tuple[LabelledPair, ...] = field(repr=False)


@frozen
class Comparison:
    sets: tuple[PairSet, ...]
    results: tuple[Result, ...]
    seed: int
    budget: float
    settings: Mapping[str, object]
    versions: Mapping[str, str]

    def results_on(self, pairs: PairSet) -> list[Result]:
        return [result for result in self.results if result.set == pairs.name]

    def best_on(self, pairs: PairSet) -> Result | None:
        """The one that caught most while it was tuned, unless it then clearly broke the budget."""
        tuned = [
            (one.tuned.caught_in_tuning, one)
            for one in self.results_on(pairs)
            if one.tuned and one.tuned.wrongly_merged.low <= self.budget
        ]
        return max(tuned, key=lambda entry: entry[0])[1] if tuned else None

    def summary(self) -> dict[str, Any]:
        """Everything but the single pairs, ready for JSON."""
        bulky = attrs.fields(Result).outcomes, attrs.fields(PairSet).pairs
        return attrs.asdict(self, filter=attrs.filters.exclude(*bulky))
