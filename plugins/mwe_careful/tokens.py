"""Cutting a text into the tokens that matter.

Spacing, quote style, Unicode form and harmless punctuation are gone from the result. Whatever
is not plain prose, such as a path, a flag or a number, stays whole and as it was written.
"""

import unicodedata
from typing import NamedTuple

import regex

from mwe_core.text import NEGATED_VERBS, NEGATIONS, NUMBER_WORDS, UNSPACED

_PAUSES = frozenset(".,;:!…¡")
_QUOTES = ("'", '"')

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
# From a sign of code or of a secret onwards, every character counts: "git add ." is not "git add".
_CODE = regex.compile(
    r"""
      (?<!\S) (?: --?\p{L} | (?:cd|cp|mv|rm|ls|echo|rsync|chmod|chown|grep|sudo)[ ]
        | (?:git|pip|npm|docker)[ ](?:add|branch|build|checkout|install|merge|pull|push|run|switch)
        | SELECT[ ](?=.{1,200}[ ]FROM[ ]) )
    | \w\(\) | \(! | \$[\p{L}{(] | [{}] | [=!]= | && | :\n[ \t]++\S
    | (?<=(?i:pass(?:word|phrase|code))(?:[ ]is|:)[ ]) (?=\S++\s*+$)
    """,
    regex.VERBOSE,
).search
_CODE_PIECE = regex.compile(r"\n[ \t]++(?=\S)|\S++")
_NAMED_MARK = regex.compile(r"\s[,;:]$").search


class Tokens(NamedTuple):
    words: list[str]
    pauses: set[int]
    """Where harmless punctuation stood: before the word at each of these positions."""


def tokens_of(text: str) -> Tokens:
    text = unicodedata.normalize("NFC", text.translate(_SAME_SIGNS)).strip()
    code = _CODE(text) or _NAMED_MARK(text)
    start = len(text)
    if code:
        start = max(text.rfind(space, 0, code.start()) for space in " \t\n") + 1
    words, pauses = _prose(text[:start], ends_text=not code)
    if code:
        rest = regex.sub(r"(?<=[\w)])\.$", "", text[start:])
        words += [f"`{piece}`" for piece in _CODE_PIECE.findall(rest)]
    # A text of nothing but punctuation is compared as it stands.
    return Tokens(words or text.split(), pauses)


def is_number(token: str) -> bool:
    return token[-1:].isnumeric() or token.lower() in NUMBER_WORDS


def _prose(text: str, ends_text: bool) -> Tokens:
    raw: list[str] = []
    for token in _TOKEN.findall(text):
        raw += token if _CLOSING_MARKS(token) else (token,)
    while ends_text and raw and raw[-1] in _PAUSES:
        raw.pop()
    words: list[str] = []
    pauses = set()
    for token, following in zip(raw, [*raw[1:], ""], strict=False):
        if token == "'" and not (words and words[-1][-1].isdigit()):  # 5' is not 5".
            words.append('"')
        elif token not in _PAUSES or _pause_matters(words[-2:], following):
            words.append(token)
        else:
            pauses.add(len(words))
    return Tokens(words, pauses)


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
    if lowered.endswith("t") and lowered in NEGATED_VERBS:
        return True
    return lowered in NEGATIONS or lowered in ("nope", "stop") or lowered.endswith("n't")
