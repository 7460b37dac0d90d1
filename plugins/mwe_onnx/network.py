"""A loaded model, which turns one text into one vector."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from mwe_core import EmbedderError
from mwe_core.seams import Vectors
from mwe_onnx.files import TOKENIZER, folder_of, settings
from mwe_onnx.options import Options
from mwe_onnx.tokenizing import Tokenizing
from mwe_onnx.vocabulary import Vocabulary

_USUAL_WINDOW = 512
_POOLED_OUTPUT = "sentence_embedding"


class Network:
    def __init__(self, options: Options) -> None:
        folder = folder_of(options.model, options.file)
        self._tokenizer = Tokenizing((folder / TOKENIZER).read_text("utf-8"))
        self._window = options.window or _window(folder, self._tokenizer)
        self._session = _session(folder / options.file, options.threads)
        self._inputs = [node.name for node in self._session.get_inputs()]
        outputs = [node.name for node in self._session.get_outputs()]
        pooled = _POOLED_OUTPUT in outputs and not options.pooling
        self._output = _POOLED_OUTPUT if pooled else outputs[0]
        self._pooling = None if pooled else options.pooling or _pooling(folder)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self._tokenizer)

    def vector(self, text: str) -> Vectors:
        """The mean of the text's windows, each weighed by its length."""
        ids = self._tokenizer.ids(text, marks=True)
        if len(ids) <= self._window:
            return self._run(ids)
        # Each window gets the marks that the tokenizer put around the whole, such as [CLS].
        body = self._tokenizer.ids(text)
        start = next(at for at in range(len(ids)) if ids[at : at + len(body)] == body)
        before, after = ids[:start], ids[start + len(body) :]
        room = self._window - len(before) - len(after)
        windows = [body[at : at + room] for at in range(0, len(body), room)]
        vectors = [self._run(before + window + after) for window in windows]
        return np.asarray(np.average(vectors, 0, [len(window) for window in windows]), np.float32)

    def _run(self, ids: list[int]) -> Vectors:
        # Never a batch: an 8-bit model scales by all that it is given, padding included, so
        # a text's vector would depend on its neighbours.
        row = np.array([ids], np.int64)
        feed = {
            "input_ids": row,
            "attention_mask": np.ones_like(row),
            "token_type_ids": np.zeros_like(row),
            "position_ids": np.arange(len(ids), dtype=np.int64)[None],
        }
        (output,) = self._session.run(
            [self._output], {name: feed[name] for name in self._inputs if name in feed}
        )
        vector = output[0]
        if vector.ndim == 2:
            vector = vector[0] if self._pooling == "cls" else vector.mean(axis=0)
        return np.asarray(vector / (np.linalg.norm(vector) or 1), np.float32)


def _session(path: Path, threads: int) -> Any:
    # The official builds report to Microsoft unless this is set before they start.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime  # type: ignore[import-untyped]

    options = onnxruntime.SessionOptions()
    # A second thread speeds up a lone text. It rests between runs, so that it holds no core.
    options.intra_op_num_threads = min(2, threads)
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.log_severity_level = 3  # Errors only.
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


def _window(folder: Path, tokenizer: Tokenizing) -> int:
    stated = settings(folder, "sentence_bert_config.json").get("max_seq_length")
    stated = stated or tokenizer.stated_window
    # A tokenizer that knows no limit states a huge one here.
    longest = settings(folder, "tokenizer_config.json").get("model_max_length") or _USUAL_WINDOW
    return int(stated or min(longest, _USUAL_WINDOW))


def _pooling(folder: Path) -> str:
    config = settings(folder, "1_Pooling/config.json")
    modes = [key for key, on in config.items() if key.startswith("pooling_mode_") and on]
    mode = config.get("pooling_mode") or "+".join(modes) or "mean"
    dense = any(module["type"].endswith("Dense") for module in settings(folder, "modules.json"))
    if not dense and mode in ("mean", "pooling_mode_mean_tokens"):
        return "mean"
    if not dense and mode in ("cls", "pooling_mode_cls_token"):
        return "cls"
    raise EmbedderError(
        "This model needs more than mean or CLS pooling. Use the sentence-transformers embedder."
    )
