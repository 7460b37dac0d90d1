"""Cutting a text into the tokens that matter.

Spacing, quote style, Unicode form and harmless punctuation are gone from the result. Whatever
is not plain prose, such as a path, a flag or a number, stays whole and as it was written.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import compress, count
from typing import NamedTuple

import regex

from mwe_core.text import NEGATED_VERBS, NEGATIONS, NUMBER_WORDS, UNSPACED

_PAUSES = frozenset(".,;:!…¡")
_QUOTES = ("'", '"')
_MARKS = _PAUSES | {"'"}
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
# From a sign of code or of a secret onwards, every character counts: "git add ." is not "git add".
_CODE = regex.compile(
    rf"""
      (?<!\S) (?: --?\p{{L}} | (?:{"|".join(_COMMANDS)})[ ]
        | (?:{"|".join(_TOOLS)})[ ](?:add|branch|build|checkout|install|merge|pull|push|run|switch)
        | SELECT[ ](?=.{{1,200}}[ ]FROM[ ]) )
    | \w\(\) | \(! | \$[\p{{L}}{{(] | [{{}}] | [=!]= | && | :\n[ \t]++\S
    | (?<=(?i:pass(?:word|phrase|code))(?:[ ]is|:)[ ]) (?=\S++\s*+$)
    """,
    regex.VERBOSE,
).search
# That search is slow, and most prose can skip it. Whatever it matches needs a hint here.
_CODE_WORDS = frozenset((*_COMMANDS, *_TOOLS, "select"))
_CODE_HINT = re.compile(r"[-(${}=&\n](?:(?<=\s-)[-\w]|(?<=\()[)!]|(?<=[${}=&])|(?<=:\n))").search
_LAST_STOP = regex.compile(r"(?<=[\w)])\.$")
_CODE_PIECE = regex.compile(r"\n[ \t]++(?=\S)|\S++")
_NAMED_MARK = regex.compile(r"\s[,;:]$").search


class Tokens(NamedTuple):
    words: list[str]
    pauses: set[int]
    """Where harmless punctuation stood: before the word at each of these positions."""


def normal(text: str) -> str:
    if text.isascii():
        return text
    folded = _NOT_ASCII.sub(lambda run: run[0].translate(_SAME_SIGNS), text)
    return unicodedata.normalize("NFC", folded)


def tokens_of(text: str) -> Tokens:
    text = normal(text).strip()
    code = (_may_hold_code(text) and _CODE(text)) or _NAMED_MARK(text, max(0, len(text) - 2))
    start = len(text)
    if code:
        start = max(text.rfind(space, 0, code.start()) for space in " \t\n") + 1
    words, pauses = _prose(text[:start], ends_text=not code)
    if code:
        rest = _LAST_STOP.sub("", text[start:])
        words += [f"`{piece}`" for piece in _CODE_PIECE.findall(rest)]
    # A text of nothing but punctuation is compared as it stands.
    return Tokens(words or text.split(), pauses)


def is_number(token: str) -> bool:
    return token[-1:].isnumeric() or token.lower() in NUMBER_WORDS


def _may_hold_code(text: str) -> bool:
    folded = text.casefold()
    return (
        "pass" in folded
        or _CODE_HINT(f" {text}") is not None
        or not _CODE_WORDS.isdisjoint(folded.split())
    )


def _cut(text: str) -> list[str]:
    raw: list[str] = []
    for token in _TOKEN.findall(text):
        raw += token if _CLOSING_MARKS(token) else (token,)
    return raw


_cut_word = lru_cache(maxsize=20_000)(_cut)


def _prose(text: str, ends_text: bool) -> Tokens:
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
    pauses = set()
    done = 0
    for at in compress(count(), map(_MARKS.__contains__, raw)):
        words += raw[done:at]
        token, done = raw[at], at + 1
        if token == "'" and not (words and words[-1][-1].isdigit()):  # 5' is not 5".
            words.append('"')
        elif token == "'" or _pause_matters(words[-2:], raw[done] if done < len(raw) else ""):
            words.append(token)
        else:
            pauses.add(len(words))
    return Tokens(words + raw[done:], pauses)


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
