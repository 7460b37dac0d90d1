"""The `[nli]` table of `mwe.toml`."""

import os

from attrs import field, frozen
from attrs.validators import gt, instance_of, le, optional

from mwe_core.seams import Setup

DEFAULT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"


@frozen
class Options:
    model: str
    """A hub name, or the absolute path of a folder."""
    confidence: float = field(default=0.9, validator=[instance_of((int, float)), gt(0.5), le(1)])
    contradictions: bool = field(default=True, validator=instance_of(bool))
    device: str | None = field(default=None, validator=optional(instance_of(str)))
    batch_size: int = field(default=32, validator=[instance_of(int), gt(0)])


def options_of(setup: Setup) -> Options:
    model = setup.spec.partition(":")[2].strip() or str(setup.options.get("model", DEFAULT_MODEL))
    if model.startswith((".", "~")) or os.path.isabs(model):
        model = os.path.abspath(setup.home / os.path.expanduser(model))
    return Options(**{**setup.options, "model": model})
