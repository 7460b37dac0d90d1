"""Ruling out pairs of sets without scoring them, for a pass over a whole file.

Both filters are bounds, not estimates: they drop only pairs that cannot reach the threshold.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from mwe_jaccard.minhash import HashedSets

Rows = NDArray[np.int64]

_BITS = 9
_PAIRS_AT_ONCE = 50_000
_SLACK = 1e-9  # So that rounding never rules out a pair that is exactly at the threshold.


class SetJoin:
    def __init__(self, chunks: Iterable[HashedSets], threshold: float) -> None:
        self._threshold = threshold - _SLACK
        members, sizes, parities = zip(*map(_summary, chunks), strict=True)
        self._members: NDArray[np.uint32] = np.concatenate(members)
        self._sizes: Rows = np.concatenate(sizes)
        self._parities: NDArray[np.uint64] = np.concatenate(parities)

    def plausible(self, one: Rows, other: Rows) -> NDArray[np.bool_]:
        """Each bit in which two parity maps differ is a member that only one of the sets has."""
        apart = self._parities.take(one, axis=0) ^ self._parities.take(other, axis=0)
        differing = np.einsum("ij->i", np.bitwise_count(apart), dtype=np.int64)
        share = (1 - self._threshold) / (1 + self._threshold)
        return np.asarray(differing <= share * (self._sizes[one] + self._sizes[other]))

    def among(self, rows: Rows) -> Iterator[tuple[Rows, Rows]]:
        """Candidates by prefix filtering (PPJoin): close sets share one of their rarest members.

        What the lines of one template have in common is not rare, and so pairs none of them.
        """
        least = self._threshold
        rows = rows[np.argsort(self._sizes[rows], kind="stable")]
        sizes = self._sizes[rows]
        owner, place = _spread(sizes)
        starts = np.cumsum(self._sizes) - self._sizes
        member = _rarest_first(owner, self._members[starts[rows][owner] + place])
        size = sizes[owner]
        left = size - place
        filed = left >= 2 * least / (1 + least) * size
        postings = np.sort(member[filed] << 32 | owner[filed])
        asks = left >= least * size
        owner, member, size, left = owner[asks], member[asks] << 32, size[asks], left[asks]
        # A partner is a smaller set, of a size that the members left can still overlap enough.
        smallest = np.searchsorted(sizes, least * size)
        largest = np.searchsorted(sizes, left * (1 + least) / least - size, "right")
        first = np.searchsorted(postings, member | smallest)
        counts = np.searchsorted(postings, member | np.minimum(owner, largest)) - first
        counts = counts.clip(0)
        cuts = np.flatnonzero(np.diff(np.cumsum(counts) // _PAIRS_AT_ONCE)) + 1
        for batch in np.split(np.arange(len(counts)), cuts):
            asker, step = _spread(counts[batch])
            asker = batch[asker]
            yield rows[postings[first[asker] + step] & 0xFFFFFFFF], rows[owner[asker]]


def _summary(sets: HashedSets) -> tuple[NDArray[np.uint32], Rows, NDArray[np.uint64]]:
    """The distinct members of each set, their number, and the parity of their count in each bin."""
    count = len(sets.starts)
    owner = np.repeat(np.arange(count), np.diff(sets.starts, append=len(sets.hashes)))
    tagged = np.sort(owner << 32 | sets.hashes)
    tagged = tagged[np.diff(tagged, prepend=-1) != 0]
    owner, members = tagged >> 32, tagged.astype(np.uint32)
    bins = (members * np.uint32(0x85EBCA6B)) >> (32 - _BITS)
    odd = np.bincount(owner << _BITS | bins, minlength=count << _BITS).astype(np.uint8) & 1
    return members, np.bincount(owner), np.packbits(odd).view(np.uint64).reshape(count, -1)


def _spread(counts: Rows) -> tuple[Rows, Rows]:
    """Each index as often as its count, and beside it 0, 1, 2 and so on."""
    index = np.repeat(np.arange(len(counts)), counts)
    return index, np.arange(len(index)) - (np.cumsum(counts) - counts)[index]


def _rarest_first(owner: Rows, members: NDArray[np.uint32]) -> Rows:
    """Members as ranks by frequency, in order within each set."""
    _, which, counts = np.unique(members, return_inverse=True, return_counts=True)
    ranks = np.argsort(np.argsort(counts, kind="stable"))
    return np.sort(owner << 32 | ranks[which]) & 0xFFFFFFFF
