"""Embedding texts, and finding the close ones among vectors in memory."""

from collections.abc import Iterator, Sequence

import numpy as np

from mwe_core.model.errors import EmbedderError
from mwe_core.seams import Embedder, Vectors
from mwe_core.seams.registry import blame

EMBEDDED_AT_ONCE = 256
NEIGHBOURS = 16

_CELLS_AT_ONCE = 8_000_000


def embed(embedder: Embedder, texts: Sequence[str]) -> Vectors:
    """A vector of length 1 for each text."""
    with blame(f"The embedder {embedder.model!r}", EmbedderError):
        parts = []
        for start in range(0, len(texts), EMBEDDED_AT_ONCE):
            chunk = texts[start : start + EMBEDDED_AT_ONCE]
            part = np.asarray(embedder.embed(chunk), np.float32)
            if part.ndim != 2 or len(part) != len(chunk) or not part.size:
                raise ValueError(f"{len(chunk)} texts gave an array of shape {part.shape}")
            if not np.isfinite(part).all():
                raise ValueError("a vector holds NaN or infinity")
            parts.append(part)
        vectors = np.concatenate(parts)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    np.divide(vectors, lengths, out=vectors, where=lengths > 0)
    return vectors


def earlier_neighbours(vectors: Vectors, lowest: float) -> dict[int, list[int]]:
    """For each row that has any, the nearest rows before it with at least this cosine."""
    return {
        at: close[np.argsort(-cosines[close], kind="stable")[:NEIGHBOURS]].tolist()
        for at, cosines in earlier_cosines(vectors)
        if len(close := np.flatnonzero(cosines >= lowest))
    }


def earlier_cosines(vectors: Vectors) -> Iterator[tuple[int, Vectors]]:
    """Each row, and its cosine with every row before it."""
    step = max(1, _CELLS_AT_ONCE // len(vectors))
    for start in range(0, len(vectors), step):
        block = vectors[start : start + step] @ vectors[: start + step].T
        for at, cosines in enumerate(block, start):
            yield at, cosines[:at]
