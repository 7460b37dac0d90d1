"""The `openai` embedder, for any server that speaks OpenAI's embeddings API."""

from collections.abc import Callable
from importlib.util import find_spec

from mwe_core import PluginError
from mwe_core.seams import Embedder, Setup, hookimpl


def _openai(setup: Setup) -> Embedder:
    if not find_spec("openai"):
        raise PluginError("The embedder 'openai' needs `pip install '.[openai]'` in mwe's clone.")
    from mwe_openai.embedder import RemoteEmbedder
    from mwe_openai.options import options_of

    return RemoteEmbedder(options_of(setup))


@hookimpl
def mwe_embedders() -> dict[str, Callable[[Setup], Embedder]]:
    return {"openai": _openai}
