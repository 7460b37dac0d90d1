"""The `onnx` embedder: a local model without torch."""

from collections.abc import Callable
from importlib.util import find_spec

from mwe_core import PluginError
from mwe_core.seams import Embedder, Setup, hookimpl


def _onnx(setup: Setup) -> Embedder:
    if not all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub"))):
        raise PluginError("The embedder 'onnx' needs `pip install '.[onnx]'` in mwe's clone.")
    from mwe_onnx.embedder import OnnxEmbedder
    from mwe_onnx.options import options_of

    return OnnxEmbedder(options_of(setup))


@hookimpl
def mwe_embedders() -> dict[str, Callable[[Setup], Embedder]]:
    return {"onnx": _onnx}
