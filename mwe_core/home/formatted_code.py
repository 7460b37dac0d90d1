"""What formatters do to fenced code and to links' targets: they change signs and spellings."""

import re
from urllib.parse import unquote

_CODE = re.compile(r"(?s:(`{3,}+|~{3,}+).*?(?:\1|\Z))|\]\([^)\n]*+")
_LINK_QUOTING = re.compile(r"""[\s<>"'(\\]""")
_WORD_OR_OPERATOR = re.compile(r"[^\W_]+|[-+*<>=!%&^]|/(?!>)")
_NUMBER_SPELLINGS = [
    (re.compile(r"(?<![\w.])\.(?=\d)"), "0."),
    (re.compile(r"(?<=\d)\.0*+(?!\d)"), ""),
    (re.compile(r"(?<=\d)(\.\d*[1-9])0++(?!\d)"), r"\1"),
    (re.compile(r"(?<=\d)e\+?(-?)0*(?=\d)"), r"e\1"),
]


def has_formatted_code(old: str, new: str) -> bool:
    """Whether a block or a target has changed, though not in its words, numbers or operators."""
    before, after = ({found[0] for found in _CODE.finditer(text)} for text in (old, new))
    return not set(map(_content, before - after)).isdisjoint(map(_content, after - before))


def _content(code: str) -> str:
    if code.startswith("]"):
        return _LINK_QUOTING.sub("", unquote(code))
    code = code.lower()
    for pattern, spelling in _NUMBER_SPELLINGS:
        code = pattern.sub(spelling, code)
    return " ".join(_WORD_OR_OPERATOR.findall(code))
