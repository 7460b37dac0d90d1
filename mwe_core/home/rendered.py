"""What this home rendered where: a small file for each page, one line for each region.

It describes one page tree, so it lives beside the tree and not in a store that homes may share.
It is written after the page and never synced: a fact that it misses is a pending render.
"""

import os
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from mwe_core.home import files, markers

_LINE = re.compile(r"([0-9a-f-]{36}) (\d+) (\d+) ([0-9a-f]{8}) ([0-9a-f-]*)\n")


class Placement(NamedTuple):
    start: int
    end: int
    digest: str
    after: str
    """The `link` of the region that stood last on the page when this one was added."""


def link(fact_id: str) -> str:
    return fact_id[-12:]


def witnessed(recorded: Mapping[str, Placement], present: Iterable[str]) -> set[str]:
    """The facts that were on the page when one of the present regions was added.

    Such a fact can be gone only because someone deleted it. Any other may be gone because an
    older copy of the page was saved over this one, even if captures have followed since.
    """
    by_link = {link(fact_id): fact_id for fact_id in recorded}
    found: set[str] = set()
    for fact_id in present:
        while (earlier := by_link.get(recorded[fact_id].after)) and earlier not in found:
            found.add(fact_id := earlier)
    return found


def without(recorded: Mapping[str, Placement], ids: Collection[str]) -> dict[str, Placement]:
    """The record less some facts, with the links through them closed up."""
    gone: dict[str, str] = {}
    kept = {}
    for fact_id, placement in recorded.items():
        if placement.after in gone:
            placement = placement._replace(after=gone[placement.after])
        if fact_id in ids:
            gone[link(fact_id)] = placement.after
        else:
            kept[fact_id] = placement
    return kept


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
        # A fact that was rendered again counts from the second time.
        newest: dict[str, Placement] = {}
        for fact_id, start, end, text, after in lines:
            newest.pop(fact_id, None)
            newest[fact_id] = Placement(int(start), int(end), text, after)
        return newest

    def pages(self, wiki: str) -> list[str]:
        root = Path(self._root, wiki)
        return [path.relative_to(root).as_posix()[:-8] for path in root.rglob("*.md.offsets")]

    def add(self, wiki: str, page: str, placements: Mapping[str, Placement]) -> None:
        lines = "".join(
            [
                "{} {} {} {} {}\n".format(fact_id, *placement)
                for fact_id, placement in placements.items()
            ]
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
