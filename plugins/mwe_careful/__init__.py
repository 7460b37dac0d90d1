"""The `careful` curator: a duplicate only if every difference is known to be harmless."""

from collections.abc import Callable

from mwe_core.seams import Curator, Setup, hookimpl


def _careful(setup: Setup) -> Curator:
    from mwe_careful.curator import Careful

    return Careful()


@hookimpl
def mwe_curators() -> dict[str, Callable[[Setup], Curator]]:
    return {"careful": _careful}
