"""An embedder with no model: it knows spelling, not meaning."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from mwe_core.seams import Vectors


class Trigrams:
    def __init__(self, dimensions: int) -> None:
        self.model = f"trigrams-{dimensions}"
        self._dimensions = dimensions

    def embed(self, texts: Sequence[str]) -> Vectors:
        vectors = np.zeros((len(texts), self._dimensions), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            padded = f" {text.casefold()} "
            for at in range(len(padded) - 2):
                vector[crc32(padded[at : at + 3].encode()) % self._dimensions] += 1
        return vectors
