"""Candidate keys, which are most of the rows and most of the cost of a write.

An entry is one integer: the top bits of a key, then the fact's number. So a bucket is a range,
newest last, and an entry takes about 14 bytes. Keys are random, and each would dirty a page of
its own; those of single captures gather in a table of a few pages and move over together.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    Delete,
    FromClause,
    Insert,
    Select,
    Table,
    bindparam,
    exists,
    func,
    or_,
    select,
    union_all,
)
from sqlalchemy.sql import ClauseElement

from mwe_core import StoreError
from mwe_core.seams import Keys
from mwe_sql import statements
from mwe_sql.database import Flavour, Link
from mwe_sql.filters import values
from mwe_sql.schema import buckets, recent_buckets

_SEQ_BITS = 28
_LAST_SEQ = (1 << _SEQ_BITS) - 1
_RECENT_ENTRIES = 500
_TABLES = (buckets, recent_buckets)


def add(link: Link, seqs: Sequence[int], keys: Keys) -> None:
    if max(seqs) > _LAST_SEQ:
        raise StoreError(f"The store is full: it holds {_LAST_SEQ:,} rows. Start another.")
    entries = (_starts(keys) | np.array(seqs)[:, None]).ravel()
    table, gathers = recent_buckets, link.flavour.gathers_keys
    if len(entries) >= _RECENT_ENTRIES or not gathers:
        table = buckets
        entries.sort()
    link.run(_insert, table, entries=link.flavour.pack(entries))
    if gathers and link.number(_count_recent) >= _RECENT_ENTRIES:
        link.run(_copy_recent)
        link.run(statements.clear, recent_buckets)


def find(link: Link, keys: Keys, depth: int | None) -> dict[int, list[int]]:
    """The numbers of the newest facts under each key that has any, oldest first."""
    keys = np.sort(keys, axis=None) if keys.size >= _RECENT_ENTRIES else keys.ravel()
    starts = _starts(keys)
    rows = link.run(_select, starts=link.flavour.pack(starts), deepest=(depth or _LAST_SEQ) - 1)
    if not rows:
        return {}
    seqs: dict[int, list[int]] = {}
    for entry in sorted({entry for (entry,) in rows} - {None}):
        seqs.setdefault(entry & ~_LAST_SEQ, []).append(entry & _LAST_SEQ)
    filled = np.array(list(seqs))
    found = filled[filled.searchsorted(starts) % len(filled)] == starts
    return {
        key: seqs[start][-(depth or 0) :]
        for key, start in zip(keys[found].tolist(), starts[found].tolist(), strict=True)
    }


def remove(link: Link, seqs: Sequence[int]) -> None:
    for table in _TABLES:
        link.run(_delete, table, seqs=link.flavour.pack(seqs))


def clear(link: Link) -> None:
    for table in _TABLES:
        link.run(statements.clear, table)


def _starts(keys: Keys) -> NDArray[np.int64]:
    return (keys >> 1).view(np.int64) & ~_LAST_SEQ


def _insert(flavour: Flavour, table: Table) -> Insert:
    return flavour.insert_new(table).from_select(["entry"], values(flavour, "entries", int))


def _count_recent(flavour: Flavour) -> Select[Any]:
    return select(func.count()).select_from(recent_buckets)


def _copy_recent(flavour: Flavour) -> Insert:
    return flavour.insert_new(buckets).from_select(["entry"], select(recent_buckets))


def _select(flavour: Flavour) -> ClauseElement:
    def bucket(table: Table, starts: FromClause) -> Select[Any]:
        entry = table.alias().c.entry
        inside = entry.between(starts.c.value, starts.c.value + _LAST_SEQ)
        return select(entry).where(inside).order_by(entry.desc()).correlate(starts)

    # Most buckets are empty, and one seek in each table is all that those cost.
    tables = _TABLES if flavour.gathers_keys else (buckets,)
    asked = flavour.listed("starts", int)
    any_entry = or_(*(exists(bucket(table, asked).order_by(None)) for table in tables))
    filled = select(asked.c.value).where(any_entry).cte()

    def newest(table: Table) -> Select[Any]:
        cut = bucket(table, filled).limit(1).offset(bindparam("deepest", None)).scalar_subquery()
        start = filled.c.value
        in_reach = table.c.entry.between(func.coalesce(cut, start), start + _LAST_SEQ)
        # An outer join, so that no planner starts from the large table.
        return select(table.c.entry).select_from(filled.outerjoin(table, in_reach))

    return union_all(*map(newest, tables))


def _delete(flavour: Flavour, table: Table) -> Delete:
    seq = table.c.entry.bitwise_and(_LAST_SEQ)
    return table.delete().where(seq.in_(values(flavour, "seqs", int)))
