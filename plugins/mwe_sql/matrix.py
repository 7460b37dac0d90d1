"""Vectors in memory, beside the columns that most queries filter by.

Asking the database which facts pass a query would cost more than the matrix product, so the
usual filters are worked out here, on arrays.
"""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mwe_core.seams import FactQuery, Vectors
from mwe_sql.rows import micros
from mwe_sql.vectors import STORED, require_dimensions, stacked

COLUMNS = ("seq", "valid_from", "valid_to", "audience", "status", "wiki", "owner", "kind")
FILTERS = {"readers", "statuses", "wiki", "owner", "kind", "started_by", "unended_at"}

Ranking = list[tuple[int, float]]
"""Facts' numbers and scores, best first."""

_NEVER = np.iinfo(np.int64).max
_GONE = 0
_SPARSE = 8  # With fewer than one row in this many allowed, copying those out pays.


class Matrix:
    def __init__(self) -> None:
        self._rows: dict[int, int] = {}
        # Facts that agree in audience, status, wiki, owner and kind pass or fail together.
        self._groups: dict[tuple[Any, ...], int] = {}
        self._columns = np.empty((4, 0), np.int64)  # seq, valid_from, valid_to, group
        self._vectors = np.empty((0, 0), np.float32)

    def __len__(self) -> int:
        return len(self._rows)

    def put(self, found: Sequence[tuple[Any, ...]]) -> None:
        """Each row has the values of `COLUMNS`, then the vector's bytes."""
        if not found:
            return
        rows, groups, used = self._rows, self._groups, len(self)
        at = [rows.setdefault(row[0], len(rows)) for row in found]
        self._make_room(used, len(found[0][-1]) // STORED.itemsize)
        self._vectors[at] = stacked([row[-1] for row in found], self._vectors.shape[1])
        self._columns.T[at] = [
            (seq, start, _NEVER if end is None else end, groups.setdefault(key, len(groups) + 1))
            for seq, start, end, key in ((*row[:3], row[3:-1]) for row in found)
        ]

    def drop(self, seqs: Collection[int]) -> None:
        at = [self._rows[seq] for seq in seqs if seq in self._rows]
        self._columns[3, at] = _GONE
        self._vectors[at] = 0

    def allowed(
        self, query: FactQuery, audiences: Collection[int], seqs: Sequence[int] | None
    ) -> NDArray[np.intp]:
        """The rows that pass the query's `FILTERS` and are among `seqs`, if those are given."""
        passing = [
            (query.readers is None or audience in audiences)
            and (query.statuses is None or status in query.statuses)
            and query.wiki in (None, wiki)
            and query.owner in (None, owner)
            and query.kind in (None, kind)
            for audience, status, wiki, owner, kind in self._groups
        ]
        seq, valid_from, valid_to, group = self._columns[:, : len(self)]
        mask = np.array([False, *passing])[group]
        if (started_by := micros(query.started_by)) is not None:
            mask &= valid_from <= started_by
        if (unended_at := micros(query.unended_at)) is not None:
            mask &= valid_to > unended_at
        if seqs is not None:
            mask &= np.isin(seq, seqs)
        return np.flatnonzero(mask)

    def best(self, queries: Vectors, rows: NDArray[np.intp], limit: int) -> list[Ranking]:
        if not len(rows):
            return [[] for _ in queries]
        require_dimensions(self._vectors.shape[1], queries.shape[1])
        sparse = len(rows) * _SPARSE < len(self)
        scores = queries @ (self._vectors[rows] if sparse else self._vectors[: len(self)]).T
        whole = scores.shape[1] == len(rows)
        return [self._top(own if whole else own[rows], rows, limit) for own in scores]

    def _top(self, scores: Vectors, rows: NDArray[np.intp], limit: int) -> Ranking:
        cut = max(0, len(scores) - limit)
        high = np.flatnonzero(scores >= np.partition(scores, cut)[cut])
        seqs, scores = self._columns[0, rows[high]], scores[high]
        order = np.lexsort((seqs, scores))[::-1][:limit]  # The newer of two equals comes first.
        return list(zip(seqs[order].tolist(), scores[order].tolist(), strict=True))

    def _make_room(self, used: int, dimensions: int) -> None:
        if len(self) > len(self._vectors):
            # Doubled, so that adding one row at a time copies each row about once.
            columns = np.empty((4, 2 * len(self)), np.int64)
            vectors = np.empty((2 * len(self), dimensions), np.float32)
            if used:
                columns[:, :used], vectors[:used] = self._columns[:, :used], self._vectors[:used]
            self._columns, self._vectors = columns, vectors
