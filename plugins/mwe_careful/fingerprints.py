"""A number for each text that no harmless difference changes, for a pass over a whole file.

It is made of the text's digits and of the set of ASCII letters in each word that is no article.
"""

from collections.abc import Sequence

import numpy as np
import regex

from mwe_careful.harmless import ANY_ARTICLE
from mwe_careful.tokens import normal
from mwe_core.seams import Keys

_AT_ONCE = 1000
_END = "\0"
_OTHER_LETTERS = regex.compile(r"[[\p{M}\p{Latin}]--\p{ASCII}]", regex.VERSION1)
_NOT_DIGITS = bytes(code for code in range(256) if chr(code) not in "0123456789" + _END)
_PLACES = bytes(code % 32 if bytes([code]).isalpha() else 0 for code in range(256))
_ARTICLES = [sum({1 << ord(letter) % 32 for letter in word}) for word in ANY_ARTICLE]
_SPREAD = np.uint64(0x9E3779B97F4A7C15)


def fingerprints(texts: Sequence[str]) -> Keys:
    starts = range(0, len(texts), _AT_ONCE)
    return np.concatenate([_of_batch(texts[start : start + _AT_ONCE]) for start in starts])


def _of_batch(texts: Sequence[str]) -> Keys:
    plain = [text if text.isascii() and _END not in text else _plain(text) for text in texts]
    batch = _END.join(["", *plain, "z"]).encode("ascii", "replace")  # So that there is a word.
    places = np.frombuffer(batch.translate(_PLACES), np.uint8)
    is_letter = places != 0
    word_starts = np.flatnonzero(is_letter[1:] > is_letter[:-1]) + 1
    letters = np.bitwise_or.reduceat(np.left_shift(is_letter, places, dtype=np.uint32), word_starts)
    words = np.where(np.isin(letters, _ARTICLES, kind="sort"), 0, letters) * _SPREAD
    words ^= words >> 29
    ends = word_starts.searchsorted(np.flatnonzero(np.frombuffer(batch, np.uint8) == ord(_END)))
    sums = np.diff((np.cumsum(words) - words)[ends])
    digits = batch.translate(None, _NOT_DIGITS).split(_END.encode())[1:-1]
    keys: Keys = sums + np.array(list(map(hash, digits))).view(np.uint64)
    return keys


def _plain(text: str) -> str:
    return _OTHER_LETTERS.sub("", normal(text).lower().upper()).replace(_END, " ")
