"""MinHash signatures and LSH band keys for many texts at once.

datasketch chooses the permutations, and a signature equals `datasketch.MinHash`'s bit for bit.
They are applied here, to whole arrays, because one sketch for each text is ten times slower.
They travel in the stored scheme, so a write neither imports datasketch (and SciPy with it) nor
depends on its version.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mwe_core import ReindexNeeded
from mwe_core.seams import Keys

# A pair that scores s shares no band with chance (1 - s**ROWS) ** BANDS: 1 in 13,000 at 0.85,
# and 1 in 1,400 at the lowest threshold.
BANDS, ROWS = 20, 6
LOWEST_THRESHOLD = 0.82

_SCHEME_NAME = f"affine32 {BANDS}x{ROWS} "
_CHUNK_CHARACTERS = 32_000
_CACHED_CELLS = 128_000  # The permuted hashes in hand at once stay in the processor's cache.
_WINDOW_WEIGHTS = np.cumprod(np.full(16, 0x9E3779B1), dtype=np.uint32)
_ROW_WEIGHTS = np.cumprod(np.full(BANDS * ROWS, 0x9E3779B97F4A7C15, np.uint64)).reshape(
    BANDS, 1, ROWS
)

Hashes = NDArray[np.uint32]


class HashedSets(NamedTuple):
    """The members of several sets end to end, and where each set starts."""

    hashes: Hashes
    starts: NDArray[np.intp]


def new_scheme() -> str:
    from datasketch import MinHash

    permutations = MinHash(num_perm=BANDS * ROWS, seed=1, scheme="affine32").permutations
    return _SCHEME_NAME + np.array(permutations, "<u4").tobytes().hex()


@lru_cache(maxsize=4)
def _permutations(scheme: str) -> Hashes:
    if not scheme.startswith(_SCHEME_NAME):
        raise ReindexNeeded("The index was built with another MinHash scheme. Run `mwe reindex`.")
    packed = bytes.fromhex(scheme.removeprefix(_SCHEME_NAME))
    return np.frombuffer(packed, "<u4").reshape(2, -1, 1)


def chunks(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    start = size = 0
    for end, text in enumerate(texts):
        if size > _CHUNK_CHARACTERS:
            yield texts[start:end]
            start, size = end, 0
        size += len(text)
    yield texts[start:]


def hash_windows(texts: Sequence[str], width: int) -> HashedSets:
    """Hash each window of each text, none of which is shorter than one window."""
    points = "".join(texts).encode("utf-32-le")
    count = len(points) // 4 - width + 1
    windows = np.ndarray((count, width), "<u4", points, strides=(4, 4))
    hashes = windows @ _WINDOW_WEIGHTS[:width]
    starts = np.array([0, *accumulate(map(len, texts[:-1]))])
    if len(texts) > 1:
        # A window that straddles two texts repeats the last whole one, which moves no minimum.
        last_whole = starts[1:, None] - width
        hashes[last_whole + np.arange(1, width)] = hashes[last_whole]
    return HashedSets(hashes, starts)


def signatures(sets: HashedSets, scheme: str) -> Hashes:
    """One column for each set."""
    factors, offsets = _permutations(scheme)
    mixed = sets.hashes ^ (sets.hashes >> 16)  # MurmurHash3's finalizer, as in datasketch.
    mixed *= 0x85EBCA6B
    mixed ^= mixed >> 13
    mixed *= 0xC2B2AE35
    mixed ^= mixed >> 16
    minima = np.empty((len(factors), len(sets.starts)), np.uint32)
    step = max(1, _CACHED_CELLS // len(mixed))
    for row in range(0, len(factors), step):
        rows = slice(row, row + step)
        permuted = factors[rows] * mixed
        permuted += offsets[rows]
        np.minimum.reduceat(permuted, sets.starts, axis=1, out=minima[rows])
    return minima


def band_keys(minima: Hashes) -> Keys:
    """One row for each set. Each band has its own weights, so bands share no key."""
    keys = _ROW_WEIGHTS @ minima.reshape(BANDS, ROWS, -1)
    return keys[:, 0].T.view(np.uint64)
