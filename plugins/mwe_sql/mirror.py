"""Exact vector search, on a `Matrix` that is brought to each caller's view of the store.

That view may be ahead of the matrix, behind it (an older snapshot), or beside it (after a
rollback). In each case the facts to read again are those that the log names on either side since
the last line that both have.
"""

import threading
from typing import Any

from attrs import evolve
from sqlalchemy import Select, bindparam, select

from mwe_core.seams import FactQuery, Vectors
from mwe_sql import statements
from mwe_sql.database import Flavour, Link
from mwe_sql.filters import parameters_of, readers_audiences, values
from mwe_sql.matrix import COLUMNS, FILTERS, Matrix, Ranking
from mwe_sql.schema import facts, vectors
from mwe_sql.vectors import Line, last_lines, lines_from

_REMEMBERED_LINES = 16
_LOADED_AT_ONCE = 8192
_SCORES_AT_ONCE = 1 << 24  # 64 MiB


class Mirror:
    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._matrix = Matrix()
        self._lines: dict[Line, list[int]] = {}

    def nearest(self, link: Link, queries: Vectors, query: FactQuery, limit: int) -> list[Ranking]:
        filters = parameters_of(link.flavour, evolve(query, limit=None))
        audiences: set[int] = set()
        if query.readers is not None:
            audiences = {audience for (audience,) in link.run(readers_audiences, **filters)}
        seqs = None
        if not filters.keys() <= FILTERS:
            found = link.run(statements.select_facts, tuple(filters), ("seq",), **filters)
            seqs = [seq for (seq,) in found]
        rankings: list[Ranking] = []
        while len(rankings) < len(queries):
            with self._turn:  # Let go between parts, so that a large batch holds up no search.
                self._follow(link)
                matrix = self._matrix
                part = queries[len(rankings) :][: _SCORES_AT_ONCE // (len(matrix) + 1) + 1]
                rankings += matrix.best(part, matrix.allowed(query, audiences, seqs), limit)
        return rankings

    def _follow(self, link: Link) -> None:
        ours = self._lines
        if ours and last_lines(link, 1) == [max(ours)]:
            return
        self._lines = {}  # So that a refresh that is cut short is not trusted.
        theirs = lines_from(link, min(ours).seq) if ours else {}
        if ours.keys().isdisjoint(theirs):
            recent = last_lines(link, _REMEMBERED_LINES)
            theirs = lines_from(link, recent[0].seq) if recent else {}
            self._load(link)
        else:
            both = ours | theirs
            stale = {seq for line in ours.keys() ^ theirs.keys() for seq in both[line]}
            self._reload(link, sorted(stale))
        self._lines = dict(list(theirs.items())[-_REMEMBERED_LINES:])

    def _load(self, link: Link) -> None:
        self._matrix, last = Matrix(), 0
        while found := link.run(_rows_after, seq=last):
            self._matrix.put(found)
            last = found[-1][0]

    def _reload(self, link: Link, seqs: list[int]) -> None:
        self._matrix.drop(seqs)
        for start in range(0, len(seqs), _LOADED_AT_ONCE):
            part = link.flavour.pack(seqs[start : start + _LOADED_AT_ONCE])
            self._matrix.put(link.run(_rows_listed, seqs=part))


def _rows() -> Select[Any]:
    columns = [*(facts.c[name] for name in COLUMNS), vectors.c.vector]
    return select(*columns).select_from(vectors.join(facts, facts.c.seq == vectors.c.fact))


def _rows_after(flavour: Flavour) -> Select[Any]:
    later = _rows().where(vectors.c.fact > bindparam("seq", None))
    return later.order_by(vectors.c.fact).limit(_LOADED_AT_ONCE)


def _rows_listed(flavour: Flavour) -> Select[Any]:
    return _rows().where(vectors.c.fact.in_(values(flavour, "seqs", int)))
