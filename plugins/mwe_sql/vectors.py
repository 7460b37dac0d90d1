"""Vectors as rows, and the log by which a copy in memory follows them.

Each write that touches a vector, or a fact that may have one, adds a line to the log. Its random
token tells it from a line of the same number that was rolled back or cleared.
"""

from collections.abc import Sequence
from secrets import randbits
from typing import Any, NamedTuple

import numpy as np
import orjson
from sqlalchemy import Delete, Select, bindparam, func, select

from mwe_core import ReindexNeeded
from mwe_core.seams import Vectors
from mwe_sql.database import Flavour, Link
from mwe_sql.filters import values
from mwe_sql.schema import facts, vector_log, vectors

STORED = np.dtype("<f4")
_KEPT_LINES = 4096  # A copy that is further behind is loaded afresh.


class Line(NamedTuple):
    seq: int
    token: int


def put(link: Link, seqs: Sequence[int], rows: Vectors) -> None:
    remove(link, seqs)
    added = [(seq, row.tobytes()) for seq, row in zip(seqs, rows.astype(STORED), strict=True)]
    link.insert(vectors, added)


def remove(link: Link, seqs: Sequence[int]) -> None:
    link.run(_delete, seqs=link.flavour.pack(seqs))


def clear(link: Link) -> None:
    link.clear(vectors)
    link.clear(vector_log)


def of(link: Link, ids: Sequence[str]) -> Vectors:
    reversed_ids = [fact_id[::-1] for fact_id in ids]
    found = dict(link.run(_by_id, ids=link.flavour.pack(reversed_ids)))
    size = dimensions(link)
    zeros = bytes(size * STORED.itemsize)
    return stacked([found.get(fact_id, zeros) for fact_id in reversed_ids], size).copy()


def dimensions(link: Link) -> int:
    """0 if there is no vector."""
    return link.number(_any_length) // STORED.itemsize


def stacked(blobs: Sequence[bytes], size: int) -> Vectors:
    return np.frombuffer(b"".join(blobs), STORED).reshape(len(blobs), size)


def require_dimensions(stored: int, given: int) -> None:
    if stored not in (0, given):
        raise ReindexNeeded(
            f"The index holds vectors of {stored} dimensions, not {given}. Run `mwe reindex`."
        )


def log(link: Link, seqs: Sequence[int]) -> None:
    (seq,) = link.new_seqs(vector_log, 1)
    link.insert(vector_log, [(seq, randbits(63), orjson.dumps(seqs).decode())])
    if seq % _KEPT_LINES == 0:
        link.run(_trim_log, seq=seq - _KEPT_LINES)


def last_lines(link: Link, count: int) -> list[Line]:
    """Oldest first."""
    return [Line(*row) for row in reversed(link.run(_last_lines, count=count))]


def lines_from(link: Link, seq: int) -> dict[Line, list[int]]:
    """With the facts that each touched, oldest first."""
    found = link.run(_lines_from, seq=seq)
    return {Line(seq, token): orjson.loads(touched) for seq, token, touched in found}


def _delete(flavour: Flavour) -> Delete:
    return vectors.delete().where(vectors.c.fact.in_(values(flavour, "seqs", int)))


def _by_id(flavour: Flavour) -> Select[Any, Any]:
    return (
        select(facts.c.reversed_id, vectors.c.vector)
        .join(vectors, vectors.c.fact == facts.c.seq)
        .where(facts.c.reversed_id.in_(values(flavour, "ids")))
    )


def _any_length(flavour: Flavour) -> Select[Any]:
    return select(func.length(vectors.c.vector)).limit(1)


def _trim_log(flavour: Flavour) -> Delete:
    return vector_log.delete().where(vector_log.c.seq < bindparam("seq", None))


def _last_lines(flavour: Flavour) -> Select[Any, Any]:
    line = vector_log.c
    return select(line.seq, line.token).order_by(line.seq.desc()).limit(bindparam("count", None))


def _lines_from(flavour: Flavour) -> Select[Any]:
    seq = vector_log.c.seq
    return select(vector_log).where(seq >= bindparam("seq", None)).order_by(seq)
