"""Finding facts' texts in a page's prose, where they stand without their markers."""

import re
from collections.abc import Iterable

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
        self._texts = {words for text in texts if (words := tuple(_WORD.findall(text.lower())))}
        self._lengths: dict[str, set[int]] = {}
        for words in self._texts:
            self._lengths.setdefault(words[0], set()).add(len(words))

    def blot(self, prose: bytes) -> bytes:
        if not self._texts or not prose.strip():
            return prose
        text = prose.decode(errors="surrogateescape")
        # Anyone with access can add a link, and could use a redacted one to test a guess.
        found = list(_WORD.finditer(_ONLY_A_LINK.sub(lambda link: " " * len(link[0]), text)))
        words = tuple(word[0].lower() for word in found)

        def starts_line(at: int) -> bool:
            inside = 0 < at < len(found)
            return not inside or bool(
                _LINE_END.search(text, found[at - 1].end(), found[at].start())
            )

        pieces, copied, at = [], 0, 0
        while at < len(words):
            ends = [
                at + length
                for length in self._lengths.get(words[at], ())
                if not self._whole_lines or (starts_line(at) and starts_line(at + length))
                if at + length <= len(words) and words[at : at + length] in self._texts
            ]
            if ends:
                pieces += [text[copied : found[at].start()], REDACTED]
                copied = found[max(ends) - 1].end()
            at = max(ends, default=at + 1)
        return "".join([*pieces, text[copied:]]).encode(errors="surrogateescape")

    def blot_page(self, page: bytes) -> bytes:
        return b"".join(
            self.blot(prose) + (page[region.start : region.end] if region else b"")
            for _, prose, region in markers.split(page)
        )
