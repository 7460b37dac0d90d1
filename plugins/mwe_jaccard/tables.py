"""Many sets as one table of hashes, a column for each. A short column repeats a member.

A minimum down a table runs at the processor's full width, and one along each of many short sets
does not. Texts of like length share a table, so that few of its cells are padding.
"""

from collections.abc import Callable, Iterator, Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.int64]
Table = NDArray[np.uint32]

WINDOW = 6

_CELLS = 100_000
_WEIGHTS = np.cumprod(np.full(WINDOW, 0x9E3779B1), dtype=np.uint32)
_FEW_COLUMNS = 48


def tables(
    texts: Sequence[str], hashed: Callable[[Sequence[str]], Table]
) -> Iterator[tuple[Rows, Table]]:
    """Each table, with the positions of its texts."""
    lengths = np.fromiter(map(len, texts), np.int64, len(texts)) + WINDOW
    order = np.argsort(lengths)
    lengths, start = lengths[order], 0
    while start < len(texts):
        shortest = lengths[start]
        end = min(start + 1 + _CELLS // shortest, lengths.searchsorted(1 + shortest * 3 // 2))
        rows, start = order[start:end], int(end)
        table = hashed([texts[row] for row in rows.tolist()])
        yield rows, np.asarray(table, order="F" if len(rows) < _FEW_COLUMNS else "C")


def windows(text: str) -> Table:
    """A row of code points for each window of a text that has at least one."""
    shape = len(text) - WINDOW + 1, WINDOW
    return np.ndarray(shape, "<u4", text.encode("utf-32-le"), strides=(4, 4))


def of_windows(texts: Sequence[str]) -> Table:
    if len(texts) == 1:
        return np.asarray(windows(texts[0]) @ _WEIGHTS[:, None])
    points = np.array(texts).view(np.uint32).reshape(len(texts), -1).T.copy()
    count = len(points) - WINDOW + 1
    table: Table = points[:count] * _WEIGHTS[0]
    for at in range(1, WINDOW):
        table += points[at : at + count] * _WEIGHTS[at]
    counts = np.fromiter(map(len, texts), np.int64, len(texts)) - WINDOW + 1
    least = counts.min()
    np.copyto(table[least:], table[0], where=np.arange(least, count)[:, None] >= counts)
    return table


def of_words(sets: Sequence[frozenset[str]]) -> Table:
    columns = [list(map(crc32, map(str.encode, words))) for words in sets]
    height = max(map(len, columns))
    return np.array([one + one[:1] * (height - len(one)) for one in columns], np.uint32).T
