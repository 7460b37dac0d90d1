"""Coarse forms of a text. Texts that share one are nominated whatever their score.

They only nominate, so they may lump together texts that a curator then tells apart.
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import filterfalse
from operator import add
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
_LAST_NUMBER = re.compile(r"\d\d*+(?=\D*+$)")
_DASHES = re.compile("[‐‑–—−]")
_SIGNS = "-#$%&*+/<=>@^|~"
_SIGN = re.compile(f"[{_SIGNS}]")

# A batch is worked on as one string, with this word after each text: a call for each text would
# cost more than the work.
_END = "\0"
_NOT_SIGNS = bytes(code for code in range(256) if chr(code) not in _SIGNS + _END)
_FOLDED = bytes(
    code if code > 127 or chr(code).isalnum() or chr(code) == _END else 32 for code in range(256)
).lower()


class Forms(NamedTuple):
    """Each form of each text of a batch."""

    canonical: list[str]
    """Without case, accents, spacing, sentence punctuation or articles."""
    skeleton: list[str]
    """That, stemmed and without numbers or negations: what a correction shares with its fact."""
    subject: list[str]
    """Without only its last number, which finds "Locker 3 code is 1003" among all the lockers."""


def forms_of(texts: Sequence[str]) -> Forms:
    plain = [text if text.isascii() and _END not in text else _plain(text) for text in texts]
    batch = f" {_END} ".join([*plain, ""]).encode()
    words = list(filterfalse(_ARTICLES.__contains__, batch.translate(_FOLDED).decode().split()))
    spaced = " ".join(["", *words]).split(_END)[:-1]
    letters = "".join(words).split(_END)[:-1]
    signs = batch.translate(None, _NOT_SIGNS).decode().split(_END)[:-1]
    forms = Forms(
        list(map(add, letters, signs, strict=True)),
        "".join(map(_bone_of, words)).split(_END)[:-1],
        [
            subject if bare.encode().isalpha() else _LAST_NUMBER.sub("", subject)
            for subject, bare in zip(spaced, letters, strict=True)
        ],
    )
    if not all(letters):
        for at, text in enumerate(texts):
            for form in () if letters[at] else forms:
                form[at] = "".join(text.casefold().split()).rstrip(".!")
    return forms


def share_a_form(a: str, b: str) -> bool:
    return any(one == other for one, other in forms_of((a, b)))


def _plain(text: str) -> str:
    """The text with the words and signs in place of each piece that is not plain ASCII."""
    pieces = text.replace(_END, " ").split(" ")
    return " ".join([piece if piece.isascii() else _words_and_signs(piece) for piece in pieces])


def _words_and_signs(piece: str) -> str:
    signs = _SIGN.findall(_DASHES.sub("-", unicodedata.normalize("NFKC", piece)))
    return " ".join(folded_words(piece) + signs)


def _bone(word: str) -> str:
    if is_unspaced(word):
        return "".join(character for character in word if character not in _LEFT_OUT)
    word = NEGATED_VERBS.get(word, word)
    if word in _LEFT_OUT:
        return ""
    return stem(word if word.isalpha() else _DIGITS.sub("", word))


_bone_of = WordMemo(_bone).__getitem__
