"""The `nli` curator: what `careful` accepts, and paraphrases that entail each other."""

from collections.abc import Callable

from mwe_core.seams import Curator, Setup, hookimpl


def _nli(setup: Setup) -> Curator:
    from mwe_nli.curator import Entailment
    from mwe_nli.model import Model
    from mwe_nli.options import DEFAULT_MODEL, Options
    from mwe_sentence_transformers.loading import options_of

    options = Options(**options_of(setup, DEFAULT_MODEL))
    return Entailment(setup.part("curator", "careful"), Model(options), options)


@hookimpl
def mwe_curators() -> dict[str, Callable[[Setup], Curator]]:
    return {"nli": _nli}
