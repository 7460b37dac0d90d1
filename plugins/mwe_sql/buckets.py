"""Candidate keys, of which a fact has about twenty.

A small write appends its entries to `recent_keys` as one row, and a process follows that table in
memory. When it is full, its entries move to the sorted levels together.
"""

from collections.abc import Sequence
from secrets import randbits
from typing import Any

import numpy as np
from sqlalchemy import Select, bindparam, select

from mwe_core import StoreError
from mwe_core.seams import Keys
from mwe_sql import key_levels
from mwe_sql.database import Flavour, Link
from mwe_sql.key_levels import LAST_SEQ, STORED, Entries
from mwe_sql.schema import key_blocks, recent_keys

_RECENT_ENTRIES = 30_000

_Copy = tuple[tuple[int, int], dict[int, list[int]]]
_NO_ROW = (0, 0)


class Buckets:
    def __init__(self) -> None:
        self._copy: _Copy = _NO_ROW, {}
        """The last row that was read, and the numbers under each start up to it."""

    def add(self, link: Link, seqs: Sequence[int], keys: Keys) -> None:
        if max(seqs) > LAST_SEQ:
            raise StoreError(f"The store is full: it holds {LAST_SEQ:,} rows. Start another.")
        entries = (_starts(keys) | np.array(seqs)[:, None]).ravel()
        # A row's number counts the entries so far.
        count = link.new_seqs(recent_keys, len(entries))[-1]
        if count > _RECENT_ENTRIES:
            _move_over(link, entries)
        else:
            link.insert(recent_keys, [(count, randbits(63), entries.astype(STORED).tobytes())])

    def find(self, link: Link, keys: Keys, depth: int, facts: int) -> dict[int, list[int]]:
        """The numbers of the newest facts under each key that has any, oldest first."""
        keys = keys.ravel()
        starts = _starts(keys)
        found: dict[int, set[int]] = {}
        if recent := self._follow(link):
            found = {at: {*recent[at][-depth:]} for at in recent.keys() & starts.tolist()}
        for start, seqs in key_levels.find(link, starts, depth, facts):
            found.setdefault(start, set()).update(seqs)
        if not found:
            return {}
        filled = np.sort(list(found))
        hit = filled[filled.searchsorted(starts) % len(filled)] == starts
        pairs = zip(keys[hit].tolist(), starts[hit].tolist(), strict=True)
        return {key: sorted(found[start])[-depth:] for key, start in pairs}

    def remove(self, link: Link, seqs: Sequence[int]) -> None:
        _move_over(link, np.empty(0, np.int64))
        key_levels.remove(link, seqs)

    def clear(self, link: Link) -> None:
        for table in (key_blocks, recent_keys):
            link.clear(table)

    def _follow(self, link: Link) -> dict[int, list[int]]:
        """Another thread may add a row that this one cannot see, whose facts are not found."""
        last, recent = self._copy
        rows = link.run(_rows_from, seq=last[0])
        # The token tells a row from one of the same number that was rolled back or moved over.
        if rows and rows[0][:2] == last:
            del rows[0]
        else:
            rows = rows if last == _NO_ROW else link.run(_rows_from, seq=0)
            last, recent = _NO_ROW, {}
        for entry in _entries(rows).tolist():
            start, seq = entry & ~LAST_SEQ, entry & LAST_SEQ
            if start not in recent:
                recent[start] = [seq]
            elif seq > recent[start][-1]:
                recent[start].append(seq)
            else:  # An older fact was edited or restored.
                recent[start] = sorted({*recent[start], seq})
        last = rows[-1][:2] if rows else last
        self._copy, link.last_seqs[recent_keys] = (last, recent), last[0]
        return recent


def _starts(keys: Keys) -> Entries:
    return (keys >> 2).view(np.int64) & ~LAST_SEQ


def _move_over(link: Link, more: Entries) -> None:
    key_levels.pour(link, np.sort(np.concatenate((_entries(link.run(_rows_from, seq=0)), more))))
    link.clear(recent_keys)


def _entries(rows: Sequence[Any]) -> Entries:
    return np.frombuffer(b"".join([row[2] for row in rows]), STORED)


def _rows_from(flavour: Flavour) -> Select[Any, Any, Any]:
    seq = recent_keys.c.seq
    return select(*recent_keys.c).where(seq >= bindparam("seq", None)).order_by(seq)
