"""Finding facts' texts in a page's prose, where they stand without their markers."""

import re
from collections.abc import Iterable, Iterator
from itertools import compress, pairwise

import regex

from mwe_core.home import markers
from mwe_core.text.words import UNSPACED

REDACTED = "[redacted]"

_WORD = regex.compile(rf"[\w--[{UNSPACED}]]+|[{UNSPACED}\p{{So}}]", regex.VERSION1)
_ONLY_A_LINK = re.compile(r"^\[\[[^\[\]\r\n]*\]\]\r?$", re.M)
_LINE_END = re.compile(r"[\r\n]")


class LooseTexts:
    """Matches by words, so case, punctuation, list marks and wrapping make no difference."""

    def __init__(self, texts: Iterable[str], whole_lines: bool) -> None:
        self._whole_lines = whole_lines
        # A tree of words: a node and a word lead to a node, and some nodes end texts.
        self._steps: dict[tuple[int, str], int] = {}
        self._ends: dict[int, list[str]] = {}
        for text in texts:
            node = 0
            for word in _WORD.findall(text):
                node = self._steps.setdefault((node, word.lower()), len(self._steps) + 1)
            self._ends.setdefault(node, []).append(text)

    def found_in(self, prose: bytes) -> set[str]:
        text = prose.decode(errors="surrogateescape")
        nodes = {node for _, _, node in self._matches(text)}
        wordless = {one for one in self._ends.get(0, ()) if one.strip() in text}
        return wordless.union(*(self._ends[node] for node in nodes))

    def blot(self, prose: bytes) -> bytes:
        if not self._steps or not prose.strip():
            return prose
        text = prose.decode(errors="surrogateescape")
        pieces, copied = [], 0
        for start, end in {start: end for start, end, _ in self._matches(text)}.items():
            if start >= copied:
                pieces += [text[copied:start], REDACTED]
                copied = end
        return "".join([*pieces, text[copied:]]).encode(errors="surrogateescape")

    def _matches(self, text: str) -> Iterator[tuple[int, int, int]]:
        """The start, end and node of each, in order, and the shortest first."""
        # Anyone with access can add a link, and could use a redacted one to test a guess.
        found = list(_WORD.finditer(_ONLY_A_LINK.sub(lambda link: " " * len(link[0]), text)))
        words = [word[0].lower() for word in found]
        gaps = ((one.end(), other.start()) for one, other in pairwise(found))
        is_edge = [True, *(not self._whole_lines or _LINE_END.search(text, *g) for g in gaps), True]
        for first in compress(range(len(words)), is_edge):
            node = 0
            for last in range(first, len(words)):
                if not (node := self._steps.get((node, words[last]), 0)):
                    break
                if node in self._ends and is_edge[last + 1]:
                    yield found[first].start(), found[last].end(), node

    def blot_page(self, page: bytes) -> bytes:
        return b"".join(
            self.blot(prose) + (page[region.start : region.end] if region else b"")
            for _, prose, region in markers.split(page)
        )
