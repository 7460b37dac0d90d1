"""Ruling out pairs of sets without scoring them, for a pass over a whole file.

Both filters are bounds, not estimates: they drop only pairs that cannot reach the threshold.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from mwe_jaccard.tables import Rows, Table, tables

_BITS = 10
_PAIRS_AT_ONCE = 50_000
_SLACK = 1e-9  # So that rounding never rules out a pair that is exactly at the threshold.


class SetJoin:
    def __init__(
        self, texts: Sequence[str], hashed: Callable[[Sequence[str]], Table], threshold: float
    ) -> None:
        self._texts, self._hashed, self._threshold = texts, hashed, threshold - _SLACK
        self._bitmaps = np.empty((len(texts), (1 << _BITS) // 64), np.uint64)
        self._most_members = np.empty(len(texts), np.int64)
        for rows, table in tables(texts, hashed):
            bits = np.zeros(len(rows) << _BITS, np.bool_)
            bits[(table >> (32 - _BITS)) + (np.arange(len(rows)) << _BITS)] = True
            self._bitmaps[rows] = np.packbits(bits).view(np.uint64).reshape(len(rows), -1)
            self._most_members[rows] = 1 + (table != table[0]).sum(axis=0)

    def plausible(self, one: Rows, other: Rows) -> NDArray[np.bool_]:
        """Each bit in which two bitmaps differ is a member that only one of the sets has."""
        apart = self._bitmaps.take(one, axis=0) ^ self._bitmaps.take(other, axis=0)
        differing = np.einsum("ij->i", np.bitwise_count(apart), dtype=np.int64)
        share = (1 - self._threshold) / (1 + self._threshold)
        members = self._most_members[one] + self._most_members[other]
        return np.asarray(differing <= share * members)

    def among(self, rows: Rows) -> Iterator[tuple[Rows, Rows]]:
        """Candidates by prefix filtering (PPJoin): close sets share one of their rarest members.

        What the lines of one template have in common is not rare, and so pairs none of them.
        """
        least = self._threshold
        members, sizes, order = self._members(rows)
        starts, by_size = np.cumsum(sizes) - sizes, np.argsort(sizes, kind="stable")
        rows, sizes = rows[order[by_size]], sizes[by_size]
        owner, place = _spread(sizes)
        member = _rarest_first(owner, members[starts[by_size][owner] + place])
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

    def _members(self, rows: Rows) -> tuple[Table, Rows, Rows]:
        """The distinct members of these sets end to end, their numbers, and the sets' order."""
        parts = []
        for order, table in tables([self._texts[row] for row in rows.tolist()], self._hashed):
            ordered = np.sort(table.T)
            distinct = np.diff(ordered, prepend=~ordered[:, :1]) != 0
            parts.append((ordered[distinct], distinct.sum(axis=1), order))
        members, sizes, order = map(np.concatenate, zip(*parts, strict=True))
        return members, sizes, order


def _spread(counts: Rows) -> tuple[Rows, Rows]:
    """Each index as often as its count, and beside it 0, 1, 2 and so on."""
    index = np.repeat(np.arange(len(counts)), counts)
    return index, np.arange(len(index)) - (np.cumsum(counts) - counts)[index]


def _rarest_first(owner: Rows, members: NDArray[np.uint32]) -> Rows:
    """Members as ranks by frequency, in order within each set."""
    _, which, counts = np.unique(members, return_inverse=True, return_counts=True)
    ranks = np.argsort(np.argsort(counts, kind="stable"))
    return np.sort(owner << 32 | ranks[which]) & 0xFFFFFFFF
