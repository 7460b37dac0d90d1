"""A metric for mwe: the Dice coefficient of two texts' words."""

from mwe_core.seams import Metric, Setup, hookimpl
from mwe_core.text import word_set


class Dice:
    threshold = 0.8

    def score(self, a: str, b: str) -> float:
        one, other = word_set(a) or {a}, word_set(b) or {b}
        return 2 * len(one & other) / (len(one) + len(other))


def dice(setup: Setup) -> Metric:
    return Dice()


@hookimpl
def mwe_metrics() -> dict[str, object]:
    return {"dice": dice}
