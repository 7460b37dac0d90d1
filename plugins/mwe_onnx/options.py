"""The `[onnx]` table of `mwe.toml`."""

import os

from attrs import field, frozen
from attrs.validators import gt, in_, instance_of, optional

from mwe_core.seams import Setup

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"


@frozen
class Options:
    model: str
    """A hub name, or the absolute path of a folder."""
    file: str = field(validator=instance_of(str))
    pooling: str | None = field(default=None, validator=in_((None, "mean", "cls")))
    window: int | None = field(default=None, validator=optional([instance_of(int), gt(8)]))
    threads: int = field(default=min(os.cpu_count() or 1, 8), validator=[instance_of(int), gt(0)])


def options_of(setup: Setup) -> Options:
    model = setup.spec.partition(":")[2].strip() or str(setup.options.get("model", DEFAULT_MODEL))
    # The 8-bit weights are up to three times as fast, but not every model has or bears them.
    file = "onnx/model_quantized.onnx" if model == DEFAULT_MODEL else "onnx/model.onnx"
    if model.startswith((".", "~")) or os.path.isabs(model):
        model = os.path.abspath(setup.home / os.path.expanduser(model))
        if os.path.isfile(os.path.join(model, "model.onnx")):
            file = "model.onnx"
    return Options(**{"file": file, **setup.options, "model": model})
