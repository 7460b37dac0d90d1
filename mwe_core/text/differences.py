"""Which words of two texts differ, for showing them to people."""

from collections.abc import Sequence
from difflib import SequenceMatcher

import regex

from mwe_core.text.words import UNSPACED

Marked = list[tuple[str, bool]]
"""A text in pieces, each with whether it differs."""

_PIECE = regex.compile(rf"[\w--[{UNSPACED}]]+|\s+|.", regex.VERSION1 | regex.DOTALL)
_DIFFED_PIECES = 2000  # The diff is quadratic. Past this, all between the common ends is marked.


def pieces(text: str) -> list[str]:
    """Its words, signs and runs of white space."""
    return _PIECE.findall(text)


def common_ends(one: Sequence[object], other: Sequence[object]) -> tuple[int, int]:
    """How many items both start with, and how many of the rest both end with."""
    shortest = min(len(one), len(other))
    start = next((at for at in range(shortest) if one[at] != other[at]), shortest)
    tail = next((at for at in range(shortest - start) if one[~at] != other[~at]), shortest - start)
    return start, tail


def differences(a: str, b: str) -> tuple[Marked, Marked]:
    one, other = pieces(a), pieces(b)
    start, tail = common_ends(one, other)
    middles = one[start : len(one) - tail], other[start : len(other) - tail]
    steps = [("replace", 0, len(middles[0]), 0, len(middles[1]))]
    if max(map(len, middles)) <= _DIFFED_PIECES:
        steps = list(SequenceMatcher(str.isspace, *middles, autojunk=False).get_opcodes())

    def marked(pieces: list[str], side: int) -> Marked:
        found = [(pieces[:start], False)]
        for tag, *bounds in steps:
            found.append((middles[side][bounds[2 * side] : bounds[2 * side + 1]], tag != "equal"))
        found.append((pieces[len(pieces) - tail :], False))
        return [("".join(run), differs) for run, differs in found if run]

    return marked(one, 0), marked(other, 1)
