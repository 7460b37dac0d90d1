"""Cutting a text into the tokens that matter.

Quote style and Unicode form are gone from the result. Spacing and sentence punctuation lie in
the gaps between tokens, where `gaps.py` judges them. Whatever is not plain prose, such as a path,
a flag or a number, stays whole and as it was written.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import compress, count
from typing import NamedTuple

import regex

from mwe_careful.language import SECRET_WORDS
from mwe_core.text import NEGATED_VERBS, NEGATIONS, NUMBER_WORDS, UNSPACED

_PAUSES = frozenset(".,;:!…¡")
_QUOTES = ("'", '"')
_NEGATIONS = NEGATIONS | {"nope", "stop"} | {verb for verb in NEGATED_VERBS if verb.endswith("t")}
_LONGEST_WORD = 24

# Only look-alikes are folded. Full NFKC would also turn 10² into 102.
_SAME_SIGNS = str.maketrans(
    {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFF01, 0xFFA0)}
    | {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄµ"}
    | dict.fromkeys("‘’‚‛ʼ‹›", "'")
    | dict.fromkeys("“”„‟«»「」『』", '"')
    | dict.fromkeys("‐‑–−", "-")
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff\ufe0e\ufe0f", "")
    | dict.fromkeys("。｡।۔։።။។", ".")
    | {"、": ",", "،": ",", "؟": "?", "—": " - "}
)

_NOT_ASCII = re.compile(r"[^\0-\x7f]+")
_PLAIN = rf"[^\s{UNSPACED}\p{{So}}]"
_SPACED = rf"[\w--[{UNSPACED}]]"
_EDGE = r"""[.,;:!?…"')\]]"""
_JOINT = r"(?:[,;:]\p{L}|\.\p{Lu}\p{Ll}|\(\w)"  # Between two words, with its space left out.
_TOKEN = regex.compile(
    rf"""
      ```[^`]++``` | `[^`\n]++`                     # code, spacing and all
    | [{UNSPACED}\p{{So}}]
    | (?<!\S) \.\. (?!\S)                           # the parent folder
    | ["'(\[¡¿]
    | {_EDGE}++ (?!{_PLAIN})                        # a run of closing marks, split later
    | (?<=\p{{L}}) (?={_JOINT}) .
    | (?<=[{UNSPACED}]) (?!\.\d) {_EDGE}
    | [-+]?\d++ (?:[.,:]\d++)*+ (?=(?:\p{{L}}++|%) {_EDGE}*+ (?!{_PLAIN}))   # the 5 of 5mg
    | [\p{{L}}--[{UNSPACED}]]++ (?={_JOINT})
    | (?: {_EDGE}*+ [{_PLAIN}--{_EDGE}]++ )++
    """,
    regex.VERBOSE | regex.VERSION1,
)
_CLOSING_MARKS = regex.compile(rf"(?!\.\.$){_EDGE}{{2,}}").fullmatch
_COMMANDS = ("cd", "cp", "mv", "rm", "ls", "echo", "rsync", "chmod", "chown", "grep", "sudo")
_TOOLS = ("git", "pip", "npm", "docker")
# From a sign of code onwards, every character counts: "git add ." is not "git add".
_CODE = regex.compile(
    rf"""
      (?<!\S) (?: --?\p{{L}} | (?:{"|".join(_COMMANDS)})[ ]
        | (?:{"|".join(_TOOLS)})[ ](?:add|branch|build|checkout|install|merge|pull|push|run|switch)
        | SELECT[ ](?=.{{1,200}}[ ]FROM[ ]) | \S++[ ][-+*/:]?=[ ] )
    | \w\(\) | \(! | \$[\p{{L}}{{(] | [{{}}] | [=!]= | && | :\r?\n[ \t]++\S
    """,
    regex.VERBOSE,
).search
# That search is slow, and most prose can skip it. Whatever it matches needs a hint here.
_CODE_WORDS = frozenset((*_COMMANDS, *_TOOLS, "select"))
_CODE_HINT = re.compile(r"[-(${}=&\n](?:(?<=\s-)[-\w]|(?<=\()[)!]|(?<=[${}=&])|(?=[ \t]))").search
# So it does from a secret onwards. "The password is kept in the safe" holds none.
_SECRET = regex.compile(
    rf"""
    \b(?:{"|".join(SECRET_WORDS)}) (?:\s++[\w'-]++){{0,6}}? (?:\s++(?:is|ist|es|est|è|é|to)|\s*+:)
    \s++ (?:now\s++)?+ (?! (?:on|in|at|with|the|an?|not|no|under|kept|written|\p{{L}}+ed)\s ) \K \S
    """,
    regex.VERBOSE | regex.IGNORECASE,
).search
_SECRET_HINT = re.compile("|".join(SECRET_WORDS)).search
_LAST_STOP = regex.compile(r"(?<=[\w)])\.$")
_CODE_PIECE = regex.compile(r"\n[ \t]*+(?=\S)|\S++")
_SINGLE_QUOTED = regex.compile(
    rf"""
      (?: ```[^`]++``` | `[^`\n]++` ) (*SKIP)(*FAIL)
    | (?<=(?:^|[\s{UNSPACED}])[(\[:,]?) '(?=\S) ((?:[^']|(?<=\w)'(?={_SPACED}))++) (?<=\S)'
    """,
    regex.VERBOSE | regex.VERSION1,
)


class Tokens(NamedTuple):
    words: list[str]
    prose: str
    """The start of the text, before any code or secret."""
    in_prose: int
    """How many of the words are from there."""

    def gaps(self) -> list[str]:
        """The spacing and punctuation before each word, and after the last."""
        gaps, done = [], 0
        for word in self.words[: self.in_prose]:
            start = self.prose.index(word, done)
            gaps.append(self.prose[done:start])
            done = start + len(word)
        return [*gaps, self.prose[done:], *[""] * (len(self.words) - self.in_prose)]


def normal(text: str) -> str:
    if text.isascii():
        return text
    folded = _NOT_ASCII.sub(lambda run: run[0].translate(_SAME_SIGNS), text)
    return unicodedata.normalize("NFC", folded)


def tokens_of(text: str) -> Tokens:
    text = normal(text).strip()
    prose, exact = _split(text)
    # A text that has both kinds of quote may be about the difference.
    if "'" in prose and '"' not in prose:
        prose = _SINGLE_QUOTED.sub(r'"\1"', prose)
    words = _prose(prose, ends_text=not exact)
    if not words and not exact:  # A text of nothing but punctuation is compared as it stands.
        return Tokens(text.split(), "", 0)
    return Tokens(words + [f"`{piece}`" for piece in _CODE_PIECE.findall(exact)], prose, len(words))


def is_number(token: str) -> bool:
    return token[-1:].isnumeric() or token.lower() in NUMBER_WORDS


def _split(text: str) -> tuple[str, str]:
    """The prose, and the rest, in which every character counts."""
    folded = text.lower()
    may_hold_code = _CODE_HINT(f" {text}") or not _CODE_WORDS.isdisjoint(folded.split())
    code = _CODE(text) if may_hold_code else None
    secret = _SECRET(text) if _SECRET_HINT(folded) else None
    if not (signs := [sign.start() for sign in (code, secret) if sign]):
        return text, ""
    start = max(text.rfind(space, 0, min(signs)) for space in " \t\n") + 1
    prose, rest = text[:start], text[start:]
    ends_in_secret = secret and len(text[secret.start() :].split()) == 1
    return prose, rest if ends_in_secret else _LAST_STOP.sub("", rest)


def _cut(text: str) -> list[str]:
    raw: list[str] = []
    for token in _TOKEN.findall(text):
        raw += token if _CLOSING_MARKS(token) else (token,)
    return raw


_cut_word = lru_cache(maxsize=20_000)(_cut)


def _prose(text: str, ends_text: bool) -> list[str]:
    raw: list[str] = []
    # Only code has spaces inside a token. Prose is cut word by word, and most words need nothing.
    for piece in [text] if "`" in text else text.split(" "):
        if piece.isalpha() and piece.isascii():
            raw.append(piece)
        else:
            raw += _cut_word(piece) if len(piece) <= _LONGEST_WORD else _cut(piece)
    while ends_text and raw and raw[-1] in _PAUSES:
        raw.pop()
    words: list[str] = []
    done = 0
    for at in compress(count(), map(_PAUSES.__contains__, raw)):
        words += raw[done:at]
        done = at + 1
        if _pause_matters(words[-2:], raw[done] if done < len(raw) else ""):
            words.append(raw[at])
    return words + raw[done:]


def _pause_matters(before: list[str], following: str) -> bool:
    earlier, previous = ["", "", *before][-2:]
    if previous in _QUOTES and following in _QUOTES:
        return True  # The mark is what the text is about.
    if is_number(previous) and (following[:1].isdigit() or is_number(following)):
        is_date = (
            earlier.istitle() and len(previous) <= 2 and regex.fullmatch(r"(19|20)\d\d", following)
        )
        return not is_date
    if previous == "A" or (len(previous) == 1 and not earlier.isascii() and _is_negation(earlier)):
        return True  # A letter as a name, or the second character of a negation such as 不要.
    return _is_negation(previous) or _is_negation(following)


def _is_negation(token: str) -> bool:
    lowered = token.lower()
    return lowered in _NEGATIONS or lowered[-3:] == "n't"
