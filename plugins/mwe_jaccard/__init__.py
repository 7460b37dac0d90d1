"""The `jaccard6` and `token-jaccard` metrics."""

from collections.abc import Callable

from mwe_core.seams import Metric, Setup, hookimpl


def _grams(setup: Setup) -> Metric:
    from mwe_jaccard.metrics import GramJaccard

    return GramJaccard()


def _words(setup: Setup) -> Metric:
    from mwe_jaccard.metrics import WordJaccard

    return WordJaccard()


@hookimpl
def mwe_metrics() -> dict[str, Callable[[Setup], Metric]]:
    return {"jaccard6": _grams, "token-jaccard": _words}
