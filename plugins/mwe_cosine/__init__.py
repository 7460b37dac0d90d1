"""The metrics on the embedder's vectors: `cosine`, and `semantic`, which adds `jaccard6` to it."""

from collections.abc import Callable

from mwe_core.seams import Metric, Setup, hookimpl


def _cosine(setup: Setup) -> Metric:
    from mwe_cosine.metrics import Cosine

    return Cosine(setup.part("embedder", None))


def _semantic(setup: Setup) -> Metric:
    from mwe_cosine.metrics import CosineOrKeyed

    return CosineOrKeyed(setup.part("embedder", None), setup.part("metric", "jaccard6"))


@hookimpl
def mwe_metrics() -> dict[str, Callable[[Setup], Metric]]:
    return {"cosine": _cosine, "semantic": _semantic}
