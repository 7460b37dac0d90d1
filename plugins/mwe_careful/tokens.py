"""Cutting a text into the tokens that matter.

Spacing, quote style, Unicode form and harmless punctuation are gone from the result. Whatever
is not plain prose, such as a path, a flag or a number, stays whole and as it was written.
"""

import unicodedata

import regex

from mwe_core.text import NEGATIONS, NUMBER_WORDS, UNSPACED

_PAUSES = frozenset(".,;:!…")

# Only look-alikes are folded. Full NFKC would also turn 10² into 102.
_SAME_SIGNS = str.maketrans(
    {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFF01, 0xFF5F)}
    | {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄµ"}
    | dict.fromkeys("‘’‚‛ʼ‹›", "'")
    | dict.fromkeys("“”„‟«»「」『』", '"')
    | dict.fromkeys("‐‑–—−", "-")
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff\ufe0e\ufe0f", "")
    | {"。": ".", "、": ",", "।": ".", "،": ",", "؟": "?"}
)

_PLAIN = rf"[^\s{UNSPACED}]"
_EDGE = r"""[.,;:!?…"')\]]"""
_TOKEN = regex.compile(
    rf"""
      ```[^`]++``` | `[^`\n]++`                     # code, spacing and all
    | [{UNSPACED}]
    | (?<!\S) \.\. (?!\S)                           # the parent folder
    | ["'(\[¡¿]
    | {_EDGE}++ (?!{_PLAIN})                        # a run of closing marks, split later
    | (?<=[\p{{L}}]) [,;] (?=\p{{L}})
    | (?<=[{UNSPACED}]) {_EDGE}
    | [-+]?\d++ (?:[.,:]\d++)*+ (?=(?:\p{{L}}++|%) {_EDGE}*+ (?!{_PLAIN}))   # the 5 of 5mg
    | \p{{L}}++ (?=[,;]\p{{L}})
    | (?: {_EDGE}*+ [{_PLAIN}--{_EDGE}]++ )++
    """,
    regex.VERBOSE | regex.VERSION1,
)
_CLOSING_MARKS = regex.compile(rf"(?!\.\.$){_EDGE}{{2,}}").fullmatch
# A command, in which a mark that stands alone is an argument: "git add ." is not "git add".
_COMMAND = regex.compile(
    r"(?<!\S)(?:--?\p{L}|(?:cd|cp|mv|rm|ls|git|pip|npm|docker|rsync|chmod|chown|grep|sudo) )"
).search
_LONE_MARK = regex.compile(r"(?<!\S)([.!:;])(?!\S)")


def tokens_of(text: str) -> list[str]:
    text = unicodedata.normalize("NFC", text).translate(_SAME_SIGNS)
    if _COMMAND(text):
        text = _LONE_MARK.sub(r"`\1`", text)
    raw: list[str] = []
    for token in _TOKEN.findall(text):
        raw += token if _CLOSING_MARKS(token) else (token,)
    while raw and raw[-1] in _PAUSES:
        raw.pop()
    tokens: list[str] = []
    for token, following in zip(raw, [*raw[1:], ""], strict=False):
        previous = tokens[-1] if tokens else ""
        if token == "'" and not previous[-1:].isdigit():  # 5' is feet and 5" is inches.
            tokens.append('"')
        elif token not in _PAUSES or _pause_matters(previous, following):
            tokens.append(token)
    # A text of nothing but punctuation is compared as it stands.
    return tokens or text.split()


def is_number(token: str) -> bool:
    return token[-1:].isnumeric() or token.lower() in NUMBER_WORDS


def _pause_matters(previous: str, following: str) -> bool:
    if is_number(previous) and (following[:1].isdigit() or is_number(following)):
        return True
    return _is_negation(previous) or _is_negation(following)


def _is_negation(token: str) -> bool:
    lowered = token.lower()
    return lowered in NEGATIONS or lowered.endswith("n't")
