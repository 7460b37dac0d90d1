"""Two coarse forms of a text. Texts that share one are nominated whatever their score.

They only nominate, so they may lump together texts that a curator then tells apart.
"""

import re
from typing import NamedTuple

from mwe_core.text.lexicon import ARTICLES, NEGATED_VERBS, NEGATIONS, NUMBER_WORDS
from mwe_core.text.words import WordMemo, folded_words, is_unspaced, stem

# Recorded with the index. Raise it when any text's forms change.
VERSION = 1

_ARTICLES = frozenset().union(*ARTICLES.values())
_LEFT_OUT = NEGATIONS | NUMBER_WORDS | {"t", "do", "does", "did"}
_DIGITS = re.compile(r"\d+(?:st$|nd$|rd$|th$)?")


class Forms(NamedTuple):
    canonical: str
    """Without case, accents, spacing, punctuation or articles."""
    skeleton: str
    """That, stemmed and without numbers or negations: what a correction shares with its fact."""


def forms_of(text: str) -> Forms:
    words = [word for word in folded_words(text) if word not in _ARTICLES]
    if not words:
        bare = "".join(text.casefold().split()).rstrip(".!")
        return Forms(bare, bare)
    return Forms("".join(words), "".join(map(_bone_of, words)))


def _bone(word: str) -> str:
    if is_unspaced(word):
        return "".join(character for character in word if character not in _LEFT_OUT)
    word = NEGATED_VERBS.get(word, word)
    return "" if word in _LEFT_OUT else stem(_DIGITS.sub("", word))


_bone_of = WordMemo(_bone).__getitem__
