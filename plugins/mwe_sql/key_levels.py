"""The bulk of the candidate keys, as sorted blocks of entries in two levels.

An entry is one integer: its level, the top bits of a key, then the fact's number. So a bucket is
a range of each level, newest last. A row holds a block, under the first entry in it.

Keys are random, so in one index every batch would rewrite every page. New entries go to the small
level instead, and each part of that is poured into the large one when it is full.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Delete, Select, bindparam, select

from mwe_sql.database import Flavour, Link
from mwe_sql.schema import key_blocks

Entries = NDArray[np.int64]

# These three and the number of parts belong to the stored format.
STORED = np.dtype("<i8")
LAST_SEQ = (1 << 28) - 1
LARGE = 1 << 62
_PARTS = 64
_PART_SPAN = LARGE // _PARTS  # No block holds entries of two parts.

_BLOCK_ENTRIES = 124  # Four fill a page of 4 KB.
_SMALL_PART_ENTRIES = 30_000
_MARKS = np.array([[0], [LARGE]])
_FACTS_PER_SEEK = 10  # Seeking one key costs about as much as reading the keys of this many.


def pour(link: Link, entries: Entries) -> None:
    """Add sorted entries."""
    while len(entries):
        part = entries.item(0) // _PART_SPAN
        end = entries.searchsorted(_span(part)["high"], "right")
        merged = np.sort(np.concatenate((_read(link, part), entries[:end])), kind="stable")
        merged = merged[np.diff(merged, prepend=-1) != 0]
        # Parts fill at one pace. With one limit, a single write would have to pour them all.
        if part < _PARTS and len(merged) > _SMALL_PART_ENTRIES * (1 + part / _PARTS):
            pour(link, merged | LARGE)
            merged = merged[:0]
        _replace(link, part, merged)
        entries = entries[end:]


def find(link: Link, starts: Entries, depth: int, facts: int) -> Iterator[tuple[int, list[int]]]:
    """The newest numbers that each level has under each start. A `depth` of 0 is for all."""
    starts = (starts | _MARKS).ravel()
    if len(starts) > 1000 and len(starts) * _FACTS_PER_SEEK > facts:
        starts.sort()
        for part in range(2 * _PARTS):
            first, last = starts.searchsorted(list(_span(part).values()))
            yield from _buckets(_read(link, part), starts[first:last], depth)
    else:
        yield from _buckets(_seek(link, starts, depth), starts, depth)


def remove(link: Link, seqs: Sequence[int]) -> None:
    for part in range(2 * _PARTS):
        held = _read(link, part)
        if (doomed := np.isin(held & LAST_SEQ, seqs)).any():
            _replace(link, part, held[~doomed])


def _buckets(held: Entries, starts: Entries, depth: int) -> Iterator[tuple[int, list[int]]]:
    if len(held):
        firsts, ends = held.searchsorted(starts), held.searchsorted(starts | LAST_SEQ, "right")
        for at in (ends > firsts).nonzero()[0].tolist():
            bucket = held[firsts[at] : ends[at]][-depth:]
            yield starts.item(at) & ~LARGE, (bucket & LAST_SEQ).tolist()


def _seek(link: Link, starts: Entries, depth: int) -> Entries:
    """The blocks that hold the newest entries of these buckets."""
    blocks: dict[int, bytes] = {}
    bounds = (starts | LAST_SEQ).tolist()
    asked, reached = set(bounds), 0
    while bounds and (not depth or reached < depth + _BLOCK_ENTRIES):
        found = link.run(_blocks_before, bounds=link.flavour.pack(bounds))
        # A bucket that starts a block may reach back into the block before.
        bounds = [at - 1 for at, _ in found if at | LAST_SEQ in asked and at not in blocks]
        blocks.update(found)
        reached += _BLOCK_ENTRIES
    return np.frombuffer(b"".join(map(blocks.__getitem__, sorted(blocks))), STORED)


def _span(part: int) -> dict[str, int]:
    return {"low": part * _PART_SPAN, "high": (part + 1) * _PART_SPAN - 1}


def _read(link: Link, part: int) -> Entries:
    blocks = link.run(_blocks_between, **_span(part))
    return np.frombuffer(b"".join([block for (block,) in blocks]), STORED)


def _replace(link: Link, part: int, entries: Entries) -> None:
    link.run(_delete, **_span(part))
    data, size = entries.astype(STORED, copy=False).tobytes(), _BLOCK_ENTRIES * STORED.itemsize
    blocks = [data[at : at + size] for at in range(0, len(data), size)]
    rows = zip(entries[::_BLOCK_ENTRIES].tolist(), blocks, strict=True)
    link.insert(key_blocks, list(rows))


def _in_span() -> ColumnElement[bool]:
    return key_blocks.c.first.between(bindparam("low", None), bindparam("high", None))


def _blocks_between(flavour: Flavour) -> Select[Any]:
    return select(key_blocks.c.entries).where(_in_span()).order_by(key_blocks.c.first)


def _blocks_before(flavour: Flavour) -> Select[Any, Any]:
    bounds, first = flavour.listed("bounds", int), key_blocks.alias().c.first
    last = select(first).where(first <= bounds.c.value).order_by(first.desc()).limit(1)
    wanted = select(last.correlate(bounds).scalar_subquery()).select_from(bounds)
    return select(*key_blocks.c).where(key_blocks.c.first.in_(wanted))


def _delete(flavour: Flavour) -> Delete:
    return key_blocks.delete().where(_in_span())
