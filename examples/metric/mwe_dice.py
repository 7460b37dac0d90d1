"""A metric for mwe: the Dice coefficient of two texts' words."""

from collections.abc import Callable

from mwe_core.seams import Metric, Setup, hookimpl
from mwe_core.text import word_set


class Dice:
    threshold = 0.8

    def score(self, a: str, b: str) -> float:
        one, other = word_set(a) or {a}, word_set(b) or {b}
        return 2 * len(one & other) / (len(one) + len(other))


@hookimpl
def mwe_metrics() -> dict[str, Callable[[Setup], Metric]]:
    return {"dice": lambda setup: Dice()}
