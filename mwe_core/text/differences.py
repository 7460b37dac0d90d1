"""Which words of two texts differ, for showing them to people."""

from difflib import SequenceMatcher

import regex

from mwe_core.text.words import UNSPACED

Marked = list[tuple[str, bool]]
"""A text in pieces, each with whether it differs."""

_PIECE = regex.compile(rf"[\w--[{UNSPACED}]]+|\s+|.", regex.VERSION1 | regex.DOTALL)
_DIFFED_PIECES = 2000  # The diff is quadratic. Past this, all between the common ends is marked.


def differences(a: str, b: str) -> tuple[Marked, Marked]:
    one, other = _PIECE.findall(a), _PIECE.findall(b)
    shortest = min(len(one), len(other))
    start = next((at for at in range(shortest) if one[at] != other[at]), shortest)
    tail = next((at for at in range(shortest - start) if one[~at] != other[~at]), shortest - start)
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
