"""MinHash signatures and LSH band keys for many texts at once.

datasketch chooses the permutations, and a signature equals `datasketch.MinHash`'s bit for bit.
They are applied here, to whole arrays, because one sketch for each text is far slower.
They travel in the stored scheme, so a write neither imports datasketch (and SciPy with it) nor
depends on its version.
"""

from functools import lru_cache

import numpy as np

from mwe_core import ReindexNeeded
from mwe_core.seams import Keys
from mwe_jaccard.tables import Table

# A pair that scores s shares no band with chance (1 - s**ROWS) ** BANDS: 1 in 13,000 at 0.85,
# and 1 in 1,400 at the lowest threshold.
BANDS, ROWS = 20, 6
LOWEST_THRESHOLD = 0.82

_SCHEME_NAME = f"affine32 {BANDS}x{ROWS} "
_CACHED_CELLS = 128_000  # The permuted hashes in hand at once stay in the processor's cache.
_ROW_WEIGHTS = np.cumprod(np.full(BANDS * ROWS, 0x9E3779B97F4A7C15, np.uint64)).reshape(
    BANDS, 1, ROWS
)
# As arrays, since converting a Python number costs as much as the operation on one short text.
_16, _13, _FIRST, _SECOND = (np.array(n, np.uint32) for n in (16, 13, 0x85EBCA6B, 0xC2B2AE35))


def new_scheme() -> str:
    from datasketch import MinHash

    permutations = MinHash(num_perm=BANDS * ROWS, seed=1, scheme="affine32").permutations
    return _SCHEME_NAME + np.array(permutations, "<u4").tobytes().hex()


def signatures(sets: Table, scheme: str) -> Table:
    """One column for each set."""
    factors, offsets = _permutations(scheme)
    mixed = sets ^ (sets >> _16)  # MurmurHash3's finalizer, as in datasketch.
    mixed *= _FIRST
    mixed ^= mixed >> _13
    mixed *= _SECOND
    mixed ^= mixed >> _16
    step = max(1, _CACHED_CELLS // mixed.size)
    if step >= len(factors):
        return _minima(mixed, factors, offsets)
    parts = (slice(row, row + step) for row in range(0, len(factors), step))
    return np.concatenate([_minima(mixed, factors[rows], offsets[rows]) for rows in parts])


def band_keys(minima: Table) -> Keys:
    """One row for each set. Each band has its own weights, so bands share no key."""
    keys = _ROW_WEIGHTS @ minima.reshape(BANDS, ROWS, -1)
    return np.asarray(keys[:, 0].T, np.uint64)


def _minima(sets: Table, factors: Table, offsets: Table) -> Table:
    permuted = factors * sets
    permuted += offsets
    minima: Table = np.minimum.reduce(permuted, 1)
    return minima


@lru_cache(maxsize=4)
def _permutations(scheme: str) -> tuple[Table, ...]:
    if not scheme.startswith(_SCHEME_NAME):
        raise ReindexNeeded("The index was built with another MinHash scheme. Run `mwe reindex`.")
    packed = bytes.fromhex(scheme.removeprefix(_SCHEME_NAME))
    return tuple(np.frombuffer(packed, "<u4").reshape(2, -1, 1, 1))
