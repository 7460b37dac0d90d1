"""Exact Jaccard similarity over two kinds of set, with MinHash keys to find candidates."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np

from mwe_core.seams import Keys
from mwe_core.text import word_set
from mwe_jaccard import minhash
from mwe_jaccard.join import SetJoin

_LONG_TEXT = 400


class Jaccard(ABC):
    threshold = 0.85
    lowest_keyed_threshold = minhash.LOWEST_THRESHOLD
    quick = True

    def __init__(self) -> None:
        # A set takes a hundred times its text's memory, so few long ones are kept.
        self._short_sets = lru_cache(maxsize=2048)(self.members)
        self._long_sets = lru_cache(maxsize=4)(self.members)

    @abstractmethod
    def members(self, text: str) -> frozenset[str]:
        """The set that stands for a text. It is never empty."""

    @abstractmethod
    def hashed(self, texts: Sequence[str]) -> minhash.HashedSets: ...

    def score(self, a: str, b: str) -> float:
        one = (self._short_sets if len(a) < _LONG_TEXT else self._long_sets)(a)
        other = (self._short_sets if len(b) < _LONG_TEXT else self._long_sets)(b)
        shared = len(one & other)
        return shared / (len(one) + len(other) - shared)

    def key_scheme(self) -> str:
        return minhash.new_scheme()

    def keys(self, texts: Sequence[str], scheme: str) -> Keys:
        parts = [
            minhash.band_keys(minhash.signatures(self.hashed(chunk), scheme))
            for chunk in minhash.chunks(texts)
        ]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def join(self, texts: Sequence[str], threshold: float) -> SetJoin:
        return SetJoin(map(self.hashed, minhash.chunks(texts)), threshold)


class GramJaccard(Jaccard):
    """Over windows of six characters. A shorter text is one window."""

    WIDTH = 6

    def members(self, text: str) -> frozenset[str]:
        text, width = self._normal(text), self.WIDTH
        return frozenset([text[at : at + width] for at in range(len(text) - width + 1)])

    def hashed(self, texts: Sequence[str]) -> minhash.HashedSets:
        return minhash.hash_windows([self._normal(text) for text in texts], self.WIDTH)

    def _normal(self, text: str) -> str:
        folded = unicodedata.normalize("NFC", text).casefold()
        # A space is the only printable whitespace, so most texts need no splitting.
        tidy = folded.isprintable() and "  " not in folded
        return (folded.strip() if tidy else " ".join(folded.split())).ljust(self.WIDTH, "\0")


class WordJaccard(Jaccard):
    """Over words of any script."""

    def members(self, text: str) -> frozenset[str]:
        return word_set(text) or frozenset([text.strip()])

    def hashed(self, texts: Sequence[str]) -> minhash.HashedSets:
        sets = [self.members(text) for text in texts]
        hashes = np.array([crc32(word.encode()) for words in sets for word in words], np.uint32)
        return minhash.HashedSets(hashes, np.cumsum([0, *map(len, sets[:-1])]))
