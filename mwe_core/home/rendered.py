"""What this home rendered where: a small file for each page, one line for each region.

It describes one page tree, so it lives beside the tree and not in a store that homes may share.
It is written after the page and never synced: a fact that it misses is a pending render.
"""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple
from zlib import crc32

from mwe_core.home import files, markers

_LINE = re.compile(r"([0-9a-f-]{36}) (\d+) (\d+) ([0-9a-f]{8})\n")


class Placement(NamedTuple):
    start: int
    end: int
    digest: str


def digest(text: bytes) -> str:
    return f"{crc32(markers.with_line_feeds(text)):08x}"


class RenderRecord:
    def __init__(self, root: str) -> None:
        self._root = root

    def read(self, wiki: str, page: str) -> dict[str, Placement]:
        """By fact id, in the order of rendering."""
        try:
            with open(self._path(wiki, page), encoding="latin-1") as file:
                lines = _LINE.findall(file.read())
        except OSError:
            return {}
        return {id_: Placement(int(start), int(end), text) for id_, start, end, text in lines}

    def add(self, wiki: str, page: str, placements: Mapping[str, Placement]) -> None:
        lines = "".join(
            [f"{id_} {start} {end} {text}\n" for id_, (start, end, text) in placements.items()]
        )
        files.append(self._path(wiki, page), lines.encode())

    def replace(self, wiki: str, page: str, placements: Mapping[str, Placement]) -> None:
        with suppress(FileNotFoundError):
            os.unlink(self._path(wiki, page))
        if placements:
            self.add(wiki, page, placements)

    def _path(self, wiki: str, page: str) -> str:
        # Without ".md", which editors would list as a page.
        return f"{self._root}{os.sep}{wiki}{os.sep}{page}.offsets"
