"""The one place where a pair of texts is nominated and judged."""

from collections.abc import Mapping, Sequence

from mwe_core.model.errors import PluginError
from mwe_core.model.results import Similar
from mwe_core.seams.matching import Curator, Metric, Pair, Verdict
from mwe_core.seams.registry import blame


def key_scheme(metric: Metric) -> str | None:
    """None for a metric that gives no keys."""
    with blame("The metric"):
        return getattr(metric, "key_scheme", lambda: None)()


class Matcher:
    """A metric, a curator and a threshold, for the length of one operation."""

    def __init__(
        self, metric: Metric, curator: Curator, threshold: float, metric_name: str
    ) -> None:
        self.metric_name = metric_name
        self.metric, self.curator, self.threshold = metric, curator, threshold
        self.quick = getattr(metric, "quick", False) and getattr(curator, "quick", False)
        self.can_use_keys = threshold >= getattr(metric, "lowest_keyed_threshold", 2)
        self._verdicts: dict[Pair, Verdict] = {}

    def nominate(self, text: str, candidates: Mapping[str, bool]) -> list[Pair]:
        """The pairs worth judging, best first.

        `candidates` says of each older text whether it shares a form with this one, which
        nominates it at any score.
        """
        score, threshold = self.metric.score, self.threshold
        with blame("The metric"):
            scored = [(float(score(older, text)), older) for older in candidates]
        return [
            Pair(older, text, similarity, threshold)
            for similarity, older in sorted(scored, reverse=True)
            if similarity >= threshold or candidates[older]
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
        with blame("The curator"):
            verdicts = list(self.curator.judge(pairs))
        if len(verdicts) != len(pairs):
            raise PluginError(f"The curator gave {len(verdicts)} verdicts for {len(pairs)} pairs.")
        return verdicts
