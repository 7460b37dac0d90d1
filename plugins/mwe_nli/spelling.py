"""Sets a paraphrase's new words aside, so that `careful` can judge how the rest is written.

The model takes no note of a capital, a mark or an indent, any of which may be the correction.
"""

from difflib import SequenceMatcher
from typing import NamedTuple

import regex

_PIECE = regex.compile(r"(\s*+)(\S*?)([.,;:!]*+)(?!\S)(?<=\S)")


class _Piece(NamedTuple):
    space: str
    word: str
    marks: str

    @property
    def key(self) -> str:
        return "".join(filter(str.isalnum, self.word.casefold()))


def respelt(text: str, like: str) -> str:
    """The text's own words, with the case, marks and spacing that they have in the other text."""
    own, other = ([_Piece(*found) for found in _PIECE.findall(one)] for one in (text, like))
    places = _counterparts(own, other)
    result = list(own)
    for at, other_at in places.items():
        piece = other[other_at]
        # A rewording may move a word to or from an end of a sentence or of a phrase.
        moved_start = _starts_sentence(own, at) != _starts_sentence(other, other_at)
        if moved_start or piece.key != own[at].key:
            piece = piece._replace(word=own[at].word)
        is_followed_alike = places.get(at + 1) == other_at + 1
        if not is_followed_alike and not (piece.marks + own[at].marks).strip(".,"):
            piece = piece._replace(marks=own[at].marks)
        result[at] = piece._replace(space=piece.space or own[at].space)
    return "".join(map("".join, result))


def _counterparts(own: list[_Piece], other: list[_Piece]) -> dict[int, int]:
    """Where each piece is in the other text, as itself or replaced word for word."""
    keys, other_keys = ([piece.key for piece in pieces] for pieces in (own, other))
    steps = SequenceMatcher(None, keys, other_keys, autojunk=False).get_opcodes()
    return {
        at: other_at
        for _, start, end, other_start, other_end in steps
        if end - start == other_end - other_start
        for at, other_at in zip(range(start, end), range(other_start, other_end), strict=True)
        if bool(keys[at]) == bool(other_keys[other_at])
    }


def _starts_sentence(pieces: list[_Piece], at: int) -> bool:
    return at == 0 or pieces[at - 1].marks.endswith((".", "!"))
