"""Splitting text of any script into words and search terms."""

import threading
import unicodedata
from collections.abc import Callable

import regex
import Stemmer

from mwe_core.text.lexicon import IRREGULAR_FORMS, STOP_WORDS

# Scripts that put no space between words, as the inside of a `regex` character class.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

_WORD = regex.compile(
    rf"[{UNSPACED}]+|[\p{{L}}\p{{M}}\p{{N}}--[{UNSPACED}]]+|\p{{So}}", regex.VERSION1
)
_STARTS_UNSPACED = regex.compile(f"[{UNSPACED}]").match
_ACCENTS = regex.compile(r"[\u0300-\u036f\u0591-\u05bd\u064b-\u0652\ufe0e\ufe0f\p{Cf}]")
_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_ASCII_BREAKS = bytes(code if chr(code).isalnum() else 32 for code in range(256))
_LONGEST_TERM = 64
_REMEMBERED_WORDS = 200_000

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_turn = threading.Lock()  # A Snowball stemmer keeps state while it works.


def folded_words(text: str) -> list[str]:
    """The words without case or accents. A run of an unspaced script is one word."""
    if text.isascii():  # The same result as below, five times sooner.
        return text.lower().encode().translate(_ASCII_BREAKS).decode().split()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _WORD.findall(unicodedata.normalize("NFC", bare).translate(_UNDECOMPOSED))


def is_unspaced(word: str) -> bool:
    return not word.isascii() and _STARTS_UNSPACED(word) is not None


class WordMemo(dict[str, str]):
    """Remembers a function of a word. A hit is a plain dict lookup, with no Python call."""

    def __init__(self, function: Callable[[str], str]) -> None:
        self._function = function

    def __missing__(self, word: str) -> str:
        result = self._function(word)
        if len(self) >= _REMEMBERED_WORDS:
            self.clear()
        if len(word) <= _LONGEST_TERM:
            self[word] = result
        return result


def _stem(word: str) -> str:
    with _stemmer_turn:
        return str(_stemmer.stemWord(IRREGULAR_FORMS.get(word, word[:_LONGEST_TERM])))


stem = WordMemo(_stem).__getitem__


def index_terms(text: str) -> list[str]:
    """The terms that a text is found by. None holds a space or ASCII punctuation."""
    if text.isascii():
        return list(map(stem, folded_words(text)))
    terms: list[str] = []
    for word in folded_words(text):
        if not is_unspaced(word):
            terms.append(stem(word))
        elif len(word) == 1:
            terms.append(word)
        else:
            terms += [*word, *_neighbours(word)]
    return terms


def query_terms(query: str) -> list[str]:
    """The terms to look for. Stop words count only in a query that has nothing else."""
    words = folded_words(query)
    terms: list[str] = []
    for word in [word for word in words if word not in STOP_WORDS] or words:
        terms += _neighbours(word) if is_unspaced(word) else [stem(word)]
    return list(dict.fromkeys(terms))


def word_set(text: str) -> frozenset[str]:
    """The distinct words, where each two neighbours of an unspaced script stand for a word."""
    words: set[str] = set()
    for word in folded_words(text):
        words.update(_neighbours(word) if is_unspaced(word) else (word,))
    return frozenset(words)


def _neighbours(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(max(1, len(run) - 1))]
