"""Walks two texts side by side, and names the differences that are not harmless."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import compress, count
from operator import ne

from mwe_careful.fingerprints import fingerprints
from mwe_careful.gaps import Place, gap_difference
from mwe_careful.harmless import ANY_ARTICLE, is_droppable_article, same_word
from mwe_careful.text import Text
from mwe_core.seams import Pair, Verdict

_LONG_TEXT = 2000
_DIFFED_TOKENS = 200
_SHOWN_CHANGES = 3
_SHOWN_CHARACTERS = 40


class Careful:
    quick = True
    fingerprints = staticmethod(fingerprints)

    def __init__(self) -> None:
        self._short_texts = lru_cache(maxsize=1024)(Text)
        self._long_texts = lru_cache(maxsize=32)(Text)

    def judge(self, pairs: Sequence[Pair]) -> list[Verdict]:
        return [
            Verdict(True, "identical")
            if pair.older == pair.newer
            else _compare(self._text(pair.older), self._text(pair.newer))
            for pair in pairs
        ]

    def _text(self, text: str) -> Text:
        return (self._short_texts if len(text) < _LONG_TEXT else self._long_texts)(text)


def _compare(older: Text, newer: Text) -> Verdict:
    old, new = older.tokens, newer.tokens
    at = new_at = shared = _shared_start(old, new)
    matched = []
    while at < len(old) and new_at < len(new):
        if old[at] == new[new_at] or same_word(older, at, newer, new_at):
            matched.append((at, new_at))
            at, new_at = at + 1, new_at + 1
        elif old[at].lower() in ANY_ARTICLE and new[new_at].lower() in ANY_ARTICLE:
            break  # "A key" is not "the key".
        elif is_droppable_article(older, at):
            at += 1
        elif is_droppable_article(newer, new_at):
            new_at += 1
        else:
            break
    if at < len(old) or new_at < len(new):
        return Verdict(False, _describe(old[at:], new[new_at:]))
    if older.lone_quotes != newer.lone_quotes:
        return Verdict(False, _change(older.lone_quotes, newer.lone_quotes))
    difference = gap_difference(_places(older, newer, shared, [*matched, (at, new_at)]))
    return Verdict(difference is None, difference or "the same words")


def _places(
    older: Text, newer: Text, shared: int, matched: list[tuple[int, int]]
) -> Iterator[tuple[Place, Place]]:
    """The gaps that differ: among the `shared` equal tokens, then before each matched pair."""
    for at in compress(range(shared), map(ne, older.gaps, newer.gaps, strict=False)):
        yield Place(older, at), Place(newer, at)
    start = new_start = shared
    for at, new_at in matched:
        old, new = older.gap_among(start, at), newer.gap_among(new_start, new_at)
        if older.gaps[old] != newer.gaps[new]:
            yield Place(older, old), Place(newer, new)
        start, new_start = at + 1, new_at + 1


def _describe(old: list[str], new: list[str]) -> str:
    """Name the changes between two lists of tokens that differ from their start."""
    # The diff is quadratic, and a reason shows only its start.
    old, new = _without_shared_end(old, new)
    if min(len(old), len(new)) > 1:
        old, new = _without_shared_end(old[:_DIFFED_TOKENS], new[:_DIFFED_TOKENS])
    if min(len(old), len(new)) <= 1 or set(old).isdisjoint(new):
        return _change(old, new)
    changes = [
        _change(old[start:end], new[new_start:new_end])
        for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
        if tag != "equal"
    ]
    changes = list(dict.fromkeys(changes))
    return ", ".join(changes[:_SHOWN_CHANGES]) + (", …" if changes[_SHOWN_CHANGES:] else "")


def _shared_start(old: list[str], new: list[str]) -> int:
    return next(compress(count(), map(ne, old, new, strict=False)), min(len(old), len(new)))


def _without_shared_end(old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    shared = _shared_start(old[::-1], new[::-1])
    return old[: len(old) - shared], new[: len(new) - shared]


def _change(old: list[str], new: list[str]) -> str:
    if old and new:
        return f"{_shown(old)} -> {_shown(new)}"
    return f"dropped {_shown(old)}" if old else f"added {_shown(new)}"


def _shown(tokens: list[str]) -> str:
    text = " ".join(tokens).replace("`", "")
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "…"
