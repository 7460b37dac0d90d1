"""Telling a person's change to a region's text from a Markdown formatter's.

A formatter turns `__init__` into `**init**` and drops indentation, and a person may do the same on
purpose. So only a change of layout is surely no edit, and any other change of markup is in doubt,
unless the markup came or went with words.
"""

import html
import re
from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher
from urllib.parse import unquote

import regex

from mwe_core.home.formatted_code import has_formatted_code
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
_ESCAPE = re.compile(r"\\[!-/:-@\[-`{-~]|%[0-9A-F]{2}")
_ITEM_NUMBER = re.compile(r"^([ \t>]*+)\d++(?=[.)]\s)", re.MULTILINE)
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
    if has_formatted_code(old, new):
        return True
    before, after = _changed_tokens(old, new)
    if _words(before) == _words(after):
        return True
    # Whoever adds or cuts an item of a list numbers the others anew.
    before, after = _changed_tokens(*(_ITEM_NUMBER.sub(r"\g<1>1", text) for text in (old, new)))
    if _swaps_markup(before, after):
        return True
    steps = [("replace", 0, len(before), 0, len(after))]
    if max(len(before), len(after)) <= _DIFFED_TOKENS:
        steps = list(SequenceMatcher(None, before, after).get_opcodes())
    return any(
        tag != "equal" and _changes_markup(before[a:b], after[c:d]) for tag, a, b, c, d in steps
    )


def _changed_tokens(old: str, new: str) -> tuple[list[_Token], list[_Token]]:
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    start, tail = common_ends(before, after)
    return before[start : len(before) - tail], after[start : len(after) - tail]


def _swaps_markup(before: list[_Token], after: list[_Token]) -> bool:
    """Whether one way to start a line, or to write emphasis, gave way to another."""
    old, new = Counter(_markup(before)), Counter(_markup(after))
    return any(
        all(any(markup[0] in signs for markup in side) for side in (old - new, new - old))
        for signs in ("\n", "*_~\\")
    )


def _changes_markup(before: list[_Token], after: list[_Token]) -> bool:
    """Markup that comes or goes along with words, as a list's item does, is a person's."""
    if not (_words(before) or _words(after)):
        return True
    if not (before and after):
        return False
    old, new = ("".join(map("".join, tokens)) for tokens in (before, after))
    if len(_ESCAPE.findall(new)) > len(_ESCAPE.findall(old)):
        return True
    # As `&amp;` becomes `&`, and an item's number becomes part of the line above.
    lost = {*_markup(before)} - {*_markup(after)}
    spelt_out = (unquote(html.unescape(markup)).strip() for markup in lost)
    plain = re.sub(r"\d+", "1", "".join(_words(after)))
    return any(signs and signs in plain for signs in spelt_out)


def _lines(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.rstrip, text.split("\n"))))


def _markup(tokens: list[_Token]) -> list[str]:
    return [markup for markup, _ in tokens if markup]


def _words(tokens: list[_Token]) -> list[str]:
    return [word for _, word in tokens if word]
