"""Cuts an English text into words, and marks those that a paraphrase must keep."""

import unicodedata
from typing import NamedTuple

import regex

from mwe_core.text import NEGATIONS, NUMBER_WORDS, index_terms
from mwe_nli.english import CALENDAR, DECISIVE, FUNCTION, MONTH, PREPOSITION, STANCE, UNIT

PAUSES = frozenset(".,;:!()-")

_BOUNDS = PREPOSITION - {"in", "on", "at", "of", "with"}
_AMOUNTS = CALENDAR | NUMBER_WORDS
_SAME_SIGNS = str.maketrans("‘’“”‐‑–—−", "''\"\"-----")
_MONTH = "|".join(sorted(MONTH))
_SPELT_OUT = [
    (regex.compile(pattern, regex.IGNORECASE), words)
    for pattern, words in {
        r"(?<!\S)(?:``|'')(?!\S)": '"',
        r"(?<!\S)--(?!\S)(?= \d)": "-",
        rf"\b({_MONTH}) (\d\d?)\b(?![:.,/-]\d)(?: ?,(?= \d{{4}}))?": r"\2 \1",
        r"\bcan(?:'t|not)\b": "can not",
        r"\bwon't\b": "will not",
        r"(?<=\p{L})n't\b": " not",
        r"(?<=\p{L})'ll\b": " will",
        r"(?<=\p{L})'re\b": " are",
        r"(?<=\p{L})'ve\b": " have",
        r"(?<=\bI)'m\b": " am",
        r"(?<=\b(?:it|he|she|that|there))'s\b": " is",
        r"(?<=\p{L})'s\b": " 's",
    }.items()
]
_TOKEN = regex.compile(
    r"""
      `[^`]++`
    | 's\b
    | (?<!\S) \.++ (?=\s+\S) (?!\s+\p{Lu})            # a folder, as in "cp . out"
    | ["'(]
    | [.,;:!?"')] (?=[.,;:!?"')]*+(?!\S))
    | (?: [.,;:!?"')]*+ [^\s.,;:!?"')]++ )++          # a word, path, number or flag, whole
    """,
    regex.VERBOSE,
)
_HYPHENATED = regex.compile(r"\p{L}{2,}+(?:-\p{L}{2,}+)++").fullmatch
_PLAIN = regex.compile(r"[A-Za-z][a-z]++|[aAI]|'s").fullmatch


class Word(NamedTuple):
    text: str
    """In lower case, unless its case may matter."""
    key: str
    """What its other forms share."""
    fixed: bool = False
    """A number, unit, symbol, negation or the like."""
    is_name: bool = False
    has_doer: bool = False
    """A passive verb, whose doer has been put before it."""

    @property
    def is_content(self) -> bool:
        return not self.fixed and self.text not in FUNCTION and self.text != "'s"


def words_of(text: str) -> list[Word]:
    text = unicodedata.normalize("NFC", text).translate(_SAME_SIGNS)
    for pattern, spelt_out in _SPELT_OUT:
        text = pattern.sub(spelt_out, text)
    tokens = [
        part
        for token in _TOKEN.findall(text)
        for part in (token.split("-") if _HYPHENATED(token) else [token])
    ]
    words, quoted = [], False
    for previous, token, following in zip([".", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token in ("'", '"') and (quoted or not previous[-1].isdigit()):  # 5" is inches.
            quoted = not quoted
        elif (quoted or previous in ("called", "named")) and token not in PAUSES:
            words.append(Word(token, token, fixed=True))
        else:
            words.append(_word(token, previous, following))
    return words


def _word(token: str, previous: str, following: str) -> Word:
    lowered = token.lower()
    if token in PAUSES:
        beside_negation = bool(following) and previous.lower() in NEGATIONS  # "No, deploy"
        a_sign = token == "-" and following[:1].isdigit()
        a_folder = token == "." and following[:1].islower()
        return Word(token, token, beside_negation or a_sign or a_folder)
    starts = previous in (".", "!", "?", ":", '"')
    a_measure = previous[-1].isdigit() and lowered not in FUNCTION and lowered not in CALENDAR
    if not _PLAIN(token) or a_measure or (token == "A" and not starts):
        return Word(token, token, fixed=True)
    if lowered == "one" and starts and following.lower() not in FUNCTION:
        return Word("a", "a")
    if lowered == "a" and following == "few":
        return Word("a", "a few", fixed=True)
    if lowered in _BOUNDS and (following[:1].isdigit() or following.lower() in _AMOUNTS):
        return Word(lowered, lowered, fixed=True)  # "By 5" is not "to 5", nor "about 5" 5.
    if lowered in DECISIVE or lowered.removesuffix("s") in UNIT:
        return Word(lowered, lowered, fixed=True)
    if lowered in FUNCTION or lowered == "'s":
        return Word(lowered, lowered)
    stem = index_terms(lowered)[0]
    return Word(lowered, stem, fixed=stem in STANCE, is_name=token != lowered)
