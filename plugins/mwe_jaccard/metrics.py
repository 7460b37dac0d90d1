"""Exact Jaccard similarity over two kinds of set, with MinHash keys to find candidates."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mwe_core.seams import Keys
from mwe_core.text import word_set
from mwe_jaccard import minhash, tables
from mwe_jaccard.join import SetJoin
from mwe_jaccard.tables import WINDOW, Table

Members = NDArray[np.int64]

_SHORT_TEXT = 120
_WIDE_WEIGHTS = np.cumprod(np.full(WINDOW, 0x5851F42D4C957F2D))


class Jaccard(ABC):
    threshold = 0.85
    lowest_keyed_threshold = minhash.LOWEST_THRESHOLD
    quick = True

    def __init__(self) -> None:
        # Python's sets are the quicker for short texts, and sorted arrays for the rest.
        self._set = lru_cache(maxsize=2048)(lambda text: frozenset(self.members(text).tolist()))
        self._array = lru_cache(maxsize=64)(self._sorted_members)

    @abstractmethod
    def members(self, text: str) -> Members:
        """A 64-bit number for each member of a text's set, perhaps repeated. It is never empty."""

    @abstractmethod
    def hashed(self, texts: Sequence[str]) -> Table: ...

    def score(self, a: str, b: str) -> float:
        if len(a) < _SHORT_TEXT and len(b) < _SHORT_TEXT:
            one, other = self._set(a), self._set(b)
            size, other_size, either = len(one), len(other), len(other) + len(one - other)
        else:
            (members, size), (other_members, other_size) = self._array(a), self._array(b)
            both = np.concatenate((members, other_members))
            both.sort(kind="stable")  # Which only merges the two sorted runs.
            either = _count_distinct(both)
        return (size + other_size - either) / either

    def key_scheme(self) -> str:
        return minhash.new_scheme()

    def keys(self, texts: Sequence[str], scheme: str) -> Keys:
        if len(texts) == 1:
            return minhash.band_keys(minhash.signatures(self.hashed(texts), scheme))
        keys = np.empty((len(texts), minhash.BANDS), np.uint64)
        for rows, table in tables.tables(texts, self.hashed):
            keys[rows] = minhash.band_keys(minhash.signatures(table, scheme))
        return keys

    def join(self, texts: Sequence[str], threshold: float) -> SetJoin:
        return SetJoin(texts, self.hashed, threshold)

    def _sorted_members(self, text: str) -> tuple[Members, int]:
        members = self.members(text)
        members.sort()
        return members, _count_distinct(members)


class GramJaccard(Jaccard):
    """Over windows of six characters. A shorter text is one window."""

    def members(self, text: str) -> Members:
        return np.asarray(tables.windows(_normal(text)) @ _WIDE_WEIGHTS)

    def hashed(self, texts: Sequence[str]) -> Table:
        return tables.of_windows(list(map(_normal, texts)))


class WordJaccard(Jaccard):
    """Over words of any script."""

    def members(self, text: str) -> Members:
        return np.fromiter(map(hash, _words(text)), np.int64)

    def hashed(self, texts: Sequence[str]) -> Table:
        return tables.of_words(list(map(_words, texts)))


def _normal(text: str) -> str:
    folded = unicodedata.normalize("NFC", text).casefold()
    # A space is the only printable whitespace, so most texts need no splitting.
    tidy = folded.isprintable() and "  " not in folded
    return (folded.strip() if tidy else " ".join(folded.split())).ljust(WINDOW, "\0")


def _words(text: str) -> frozenset[str]:
    return word_set(text) or frozenset([text.strip()])


def _count_distinct(ordered: Members) -> int:
    return 1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))
