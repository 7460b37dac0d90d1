"""Telling a person's change to a region's text from a Markdown formatter's.

A formatter turns `__init__` into `**init**` and drops indentation, and a person may do the same on
purpose. So only a change of layout is surely no edit, and any other change of markup is in doubt.
"""

import re
from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher

import regex

from mwe_core.text.differences import common_ends
from mwe_core.text.words import UNSPACED

_MARKUP = "|".join(
    (
        r"^[ \t]*+\[[^\]\n]++\]:.*+",  # A link's definition, which is moved or dropped.
        r"\n(?:[\s>]|(?:[-+*]|#++|\d++[.)])(?=\s))*+",  # A line's indentation and marks.
        r"[ \t]*+\|[ \t:|-]*+",
        r"&#?\w++;|%[0-9A-F]{2}",
        r"[*_`~\\]++|-{3,}|={3,}",
        r"[^\S\n]{2,}|\t|\A ",
    )
)
_WORD = rf"[\w--_{UNSPACED}]++"
_TOKEN = regex.compile(rf"({_MARKUP})|({_WORD}|\S)", regex.VERSION1 | regex.MULTILINE)
_CODE_OR_LINK = re.compile(r"```|~~~|\]\(")
_CODE_WORD = re.compile(r"[^\W_]+")
_DIFFED_TOKENS = 5000  # The diff is quadratic. Past this, the whole middle is one change.

type _Token = tuple[str, str]
"""Either markup, or a word or sign. The other is empty."""


class KnownTexts:
    """Holds a text if only blank lines and trailing spaces differ, or one line was wrapped."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._known = set(map(_lines, texts))

    def __contains__(self, text: str) -> bool:
        lines = _lines(text)
        return lines in self._known or (" ".join(lines),) in self._known


def may_be_formatted(old: str, new: str) -> bool:
    """Whether any of the change is of a kind that formatters make, whatever else changed too."""
    old, new = old.replace("[X]", "[x]"), new.replace("[X]", "[x]")
    if _CODE_OR_LINK.search(old) and _code_words(old) == _code_words(new):
        return True
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    start, tail = common_ends(before, after)
    before, after = before[start : len(before) - tail], after[start : len(after) - tail]
    if _words(before) == _words(after):
        return True
    old_markup, new_markup = Counter(_markup(before)), Counter(_markup(after))
    if old_markup - new_markup and new_markup - old_markup:
        return True
    if max(len(before), len(after)) > _DIFFED_TOKENS:
        return _changes_markup(before, after)
    return any(
        tag != "equal" and _changes_markup(before[a:b], after[c:d])
        for tag, a, b, c, d in SequenceMatcher(None, before, after).get_opcodes()
    )


def _changes_markup(before: list[_Token], after: list[_Token]) -> bool:
    """Markup that only comes or goes along with words, as a list's item does, is a person's."""
    if not (_words(before) or _words(after)):
        return True
    if not (before and after):
        return False
    old, new = _markup(before), _markup(after)
    rest = iter(new)
    is_kept = all(markup in rest for markup in old)
    return not is_kept or sum(map(_is_escape, new)) > sum(map(_is_escape, old))


def _is_escape(markup: str) -> bool:
    return "\\" in markup or markup.startswith("%")


def _lines(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.rstrip, text.split("\n"))))


def _markup(tokens: list[_Token]) -> list[str]:
    return [markup for markup, _ in tokens if markup]


def _words(tokens: list[_Token]) -> list[str]:
    return [word for _, word in tokens if word]


def _code_words(text: str) -> list[str]:
    """Formatters change the signs in code and links, and respell `0XAB`, `.5` and `1.50`."""
    words = _CODE_WORD.findall(text.lower())
    return [word for word in (one.strip("0") for one in words) if word]
