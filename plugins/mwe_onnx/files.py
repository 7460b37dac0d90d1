"""Finds a model's files: in a folder, in the hub's cache, or else on the hub."""

import json
import os
from pathlib import Path
from typing import Any

from mwe_core import EmbedderError

TOKENIZER = "tokenizer.json"
_SETTINGS = [
    "1_Pooling/config.json",
    "modules.json",
    "sentence_bert_config.json",
    "tokenizer_config.json",
]


def folder_of(model: str, file: str) -> Path:
    """A folder that holds the tokenizer and the weights."""
    folder = Path(model) if os.path.isabs(model) else _cached(model, file) or _download(model, file)
    for name in (TOKENIZER, file):
        if not (folder / name).is_file():
            raise EmbedderError(
                f"The model {model} has no {name}. Name a model that was exported to ONNX, "
                "and its weights with `mwe config onnx.file PATH`."
            )
    return folder


def settings(folder: Path, name: str) -> Any:
    """What an optional JSON file holds."""
    path = folder / name
    return json.loads(path.read_bytes()) if path.is_file() else {}


def _cached(model: str, file: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    tokenizer = try_to_load_from_cache(model, TOKENIZER)
    if isinstance(tokenizer, str) and (Path(tokenizer).parent / file).is_file():
        return Path(tokenizer).parent
    return None


def _download(model: str, file: str) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    try:
        with disable_progress_bars():
            # The tokenizer comes last, so that a download cut short never passes for a whole one.
            snapshot_download(model, allow_patterns=[*_SETTINGS, file, f"{file}?data"])
            return Path(snapshot_download(model, allow_patterns=[TOKENIZER]))
    except Exception as error:  # The hub's errors have no common base.
        raise EmbedderError(
            f"Cannot download the model {model}: {error}\n"
            "Check its name and the network, or name a folder: onnx:/path/to/model."
        ) from error
