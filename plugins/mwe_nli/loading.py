"""Loads the cross-encoder quietly, and from the hub only if the cache does not hold it."""

import os
from contextlib import suppress
from typing import Any

from mwe_core import PluginError
from mwe_nli.options import Options


def load(options: Options) -> Any:
    from sentence_transformers import CrossEncoder
    from transformers.utils import logging

    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        if folder := _cached(options.model):
            with suppress(OSError, ValueError):  # Its download may have been cut short.
                return CrossEncoder(folder, device=options.device, local_files_only=True)
        return CrossEncoder(options.model, device=options.device)
    except (OSError, ValueError) as error:
        raise PluginError(
            f"Cannot load the model {options.model}: {error}\n"
            "Check its name and the network, or name a folder that holds it."
        ) from error


def _cached(model: str) -> str | None:
    """The model's folder in the hub's cache. By name, even `local_files_only` goes online."""
    from huggingface_hub import try_to_load_from_cache

    if os.path.isabs(model):
        return None
    # Without these a model may still load, and give other results.
    paths = [try_to_load_from_cache(model, name) for name in ("config.json", "tokenizer.json")]
    return os.path.dirname(str(paths[0])) if all(isinstance(p, str) for p in paths) else None
