"""Coarse forms of a text. Texts that share one are nominated whatever their score.

They only nominate, so they may lump together texts that a curator then tells apart.
"""

import re
import unicodedata
from typing import NamedTuple

from mwe_core.text.lexicon import ARTICLES, NEGATED_VERBS, NEGATIONS, NUMBER_WORDS
from mwe_core.text.words import WordMemo, folded_words, is_unspaced, stem

# Recorded with the index. Raise it when any text's forms change.
VERSION = 1

_ARTICLES = frozenset().union(*ARTICLES.values())
# With the words that come and go with a negation: "does not", "no longer", "n'est", "kein".
_LEFT_OUT = NEGATIONS | NUMBER_WORDS | {"t", "n", "do", "does", "did", "longer", "anymore"}
_LEFT_OUT |= {"ein", "eine", "einen", "einem", "einer", *map(chr, range(0x3041, 0x3097))}
_DIGITS = re.compile(r"\d+(?:st$|nd$|rd$|th$)?")
_LAST_NUMBER = re.compile(r"\d++(?=\D*+$)")
_SIGNS = re.compile(r"[-#$%&*+/<=>@^|~]")
_DASHES = re.compile("[‐‑–—−]")


class Forms(NamedTuple):
    canonical: str
    """Without case, accents, spacing, sentence punctuation or articles."""
    skeleton: str
    """That, stemmed and without numbers or negations: what a correction shares with its fact."""
    subject: str
    """Without only its last number, which finds "Locker 3 code is 1003" among all the lockers."""


def forms_of(text: str) -> Forms:
    words = [word for word in folded_words(text) if word not in _ARTICLES]
    if not words:
        bare = "".join(text.casefold().split()).rstrip(".!")
        return Forms(bare, bare, bare)
    if not text.isascii():
        text = _DASHES.sub("-", unicodedata.normalize("NFKC", text))
    return Forms(
        "".join(words + _SIGNS.findall(text)),
        "".join(map(_bone_of, words)),
        _LAST_NUMBER.sub("", " ".join(words)),
    )


def _bone(word: str) -> str:
    if is_unspaced(word):
        return "".join(character for character in word if character not in _LEFT_OUT)
    word = NEGATED_VERBS.get(word, word)
    return "" if word in _LEFT_OUT else stem(_DIGITS.sub("", word))


_bone_of = WordMemo(_bone).__getitem__
