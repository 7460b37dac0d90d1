"""The `nli` curator: what `careful` accepts, and paraphrases that entail each other."""

from collections.abc import Callable
from importlib.util import find_spec

from mwe_core import PluginError
from mwe_core.seams import Curator, Setup, hookimpl


def _nli(setup: Setup) -> Curator:
    if not find_spec("sentence_transformers"):
        raise PluginError("The curator 'nli' needs `pip install '.[semantic]'` in mwe's clone.")
    from mwe_nli.curator import Entailment
    from mwe_nli.model import Model
    from mwe_nli.options import options_of

    options = options_of(setup)
    return Entailment(setup.part("curator", "careful"), Model(options), options)


@hookimpl
def mwe_curators() -> dict[str, Callable[[Setup], Curator]]:
    return {"nli": _nli}
