"""Which model was asked for, and loading it quietly. The `nli` curator loads its model here too."""

import os
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from attrs import field, frozen
from attrs.validators import gt, instance_of, optional

from mwe_core import EmbedderError, MweError, PluginError
from mwe_core.seams import Setup


@frozen
class Options:
    model: str
    """A hub name, or the absolute path of a folder."""
    device: str | None = field(default=None, validator=optional(instance_of(str)))
    batch_size: int = field(default=32, validator=[instance_of(int), gt(0)])


def options_of(setup: Setup, default: str) -> dict[str, Any]:
    """The part's table of `mwe.toml`, with the model that was asked for."""
    name, _, model = setup.spec.partition(":")
    if not find_spec("sentence_transformers"):
        raise PluginError(f"{name!r} needs `pip install '.[semantic]'` in mwe's clone.")
    model = model.strip() or str(setup.options.get("model", default))
    if model.startswith((".", "~")) or os.path.isabs(model):
        model = os.path.abspath(setup.home / os.path.expanduser(model))
    return {**setup.options, "model": model}


def load_embedder(options: Options) -> Any:
    from sentence_transformers import SentenceTransformer

    return _load(SentenceTransformer, "modules.json", options, EmbedderError)


def load_cross_encoder(options: Options) -> Any:
    from sentence_transformers import CrossEncoder

    return _load(CrossEncoder, "config.json", options, PluginError)


def _load(kind: Any, config: str, options: Options, raised: type[MweError]) -> Any:
    """A model of that class, which the file `config` describes."""
    from transformers.utils import logging

    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        if folder := _cached(options.model, config):
            with suppress(OSError, ValueError):  # Its download may have been cut short.
                return kind(folder, device=options.device, local_files_only=True)
        return kind(options.model, device=options.device)
    except (OSError, ValueError) as error:
        raise raised(
            f"Cannot load the model {options.model}: {error}\n"
            "Check its name and the network, or name a folder that holds it."
        ) from error


def _cached(model: str, config: str) -> str | None:
    """The model's folder in the hub's cache. By name, even `local_files_only` goes online."""
    from huggingface_hub import try_to_load_from_cache

    if os.path.isabs(model):
        return None
    # Without these a model may still load, and give other results.
    paths = [try_to_load_from_cache(model, name) for name in (config, "tokenizer.json")]
    return os.path.dirname(str(paths[0])) if all(isinstance(p, str) for p in paths) else None
