"""Cuts texts into windows, sends them in batches that the server takes, and pools them."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from mwe_core.seams import Vectors
from mwe_openai.options import Options

if TYPE_CHECKING:
    from mwe_openai.server import Server


class RemoteEmbedder:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._batch_size = options.batch_size
        self._server: Server | None = None
        self._connecting = threading.Lock()

    @property
    def model(self) -> str:
        options = self._options
        dimensions = f", {options.dimensions} dimensions" if options.dimensions else ""
        return f"openai:{options.model} (window {options.window}{dimensions})"

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.empty((0, 0), np.float32)
        # The API refuses an empty input.
        cut = [_windows(text, self._options.window) or ["."] for text in texts]
        vectors = self._send([window for own in cut for window in own])
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        np.divide(vectors, lengths, out=vectors, where=lengths > 0)
        shares = [len(window) / sum(map(len, own)) for own in cut for window in own]
        starts = np.cumsum([0, *map(len, cut[:-1])])
        return np.asarray(np.add.reduceat(vectors * np.c_[shares], starts), np.float32)

    def _send(self, windows: list[str]) -> Vectors:
        from mwe_openai.server import Refused, Server  # The library is slow to import.

        with self._connecting:
            server = self._server = self._server or Server(self._options)
        parts, done, size = [], 0, self._batch_size
        while batch := windows[done : done + size]:
            try:
                parts.append(server.embed(batch))
                done += len(batch)
            except Refused:
                if len(batch) == 1:
                    raise
                size = (len(batch) + 1) // 2
        self._batch_size = size  # Only now is it known that the size was at fault.
        return np.concatenate(parts)


def _windows(text: str, most_bytes: int) -> list[str]:
    """Halves it, at a space if one is near the middle, until each piece fits."""
    if not text.strip():
        return []
    if len(text.encode()) <= most_bytes:
        return [text]
    middle = len(text) // 2
    space = text.rfind(" ", middle // 2 + 1, middle + 1)
    cut = space if space > 0 else middle
    return _windows(text[:cut], most_bytes) + _windows(text[cut:], most_bytes)
