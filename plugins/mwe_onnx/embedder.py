"""Loads the model on first use, and shares a batch out among threads."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from mwe_core.seams import Vectors
from mwe_onnx.network import Network
from mwe_onnx.options import Options

_TEXTS_WORTH_A_THREAD = 4


class OnnxEmbedder:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._network: Network | None = None
        self._loading = threading.Lock()

    @property
    def model(self) -> str:
        options = self._options
        details = [options.file, options.pooling, options.window and f"window {options.window}"]
        return f"onnx:{options.model} ({', '.join(str(detail) for detail in details if detail)})"

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.empty((0, 0), np.float32)
        network = self._loaded()
        threads = min(self._options.threads, len(texts) // _TEXTS_WORTH_A_THREAD)
        if threads < 2:
            return np.stack([network.vector(text) for text in texts])
        with ThreadPoolExecutor(threads) as pool:
            return np.stack(list(pool.map(network.vector, texts)))

    def unread(self, text: str) -> str:
        return self._loaded().vocabulary.unread(text)

    def _loaded(self) -> Network:
        with self._loading:
            self._network = self._network or Network(self._options)
            return self._network
