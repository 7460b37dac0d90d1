"""The entry module. Every command loads it, so the factories do the importing."""

from collections.abc import Callable

from mwe_core.seams import Embedder, Setup, Store, hookimpl


def _trigrams(setup: Setup) -> Embedder:
    from mwe_example.trigrams import Trigrams

    return Trigrams(setup.options.get("dimensions", 256))


def _jsonfile(setup: Setup) -> Store:
    from mwe_example.store import JsonStore

    return JsonStore(setup.home / (setup.spec.partition(":")[2] or "mwe.json"))


@hookimpl
def mwe_embedders() -> dict[str, Callable[[Setup], Embedder]]:
    return {"trigrams": _trigrams}


@hookimpl
def mwe_stores() -> dict[str, Callable[[Setup], Store]]:
    return {"jsonfile": _jsonfile}
