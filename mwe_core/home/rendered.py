"""What this home rendered where: a small file for each page, one line for each region.

It describes one page tree, so it lives beside the tree and not in a store that homes may share.
It is written after the page and never synced: a fact that it misses is a pending render.
A write only adds lines, for the regions that it added, changed or cut.
"""

import os
import re
import sys
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from mwe_core.home import files, markers
from mwe_core.home.paths import is_page_path

_LINE = re.compile(r"(~?)([0-9a-f-]{36}) (\d{1,12}) (-?\d{1,12}) ([0-9a-f]{8}|) (\w*)\n")
AGAIN = "again"
"""For a region that was on its page before. An old copy may hold it without any of the others."""
_ALL = "all"
"""For a region that has been seen with all that were rendered before it."""
_MOST_AMENDMENTS = 64  # Each slows a read a little, so they are then worked in.


class Placement(NamedTuple):
    start: int
    end: int
    digest: str
    after: str
    """The `link` of the region that stood last on the page when this one was added, or `AGAIN` or
    `_ALL`. It says which regions every copy of the page that holds this one holds too."""


class Amendment(NamedTuple):
    """A change to one region, which shifts those after it."""

    fact_id: str
    start: int
    growth: int
    digest: str
    """Empty if it was cut."""


def link(fact_id: str) -> str:
    return fact_id[-12:]


def witnessed(recorded: Mapping[str, Placement], present: Iterable[str]) -> set[str]:
    """The facts that every copy of the page has held, if it held these regions.

    Such a fact can be gone only because someone deleted it. Any other may be gone because an
    older copy of the page was saved over this one, even if captures have followed since.
    """
    by_link = {link(fact_id): fact_id for fact_id in recorded}
    present, found = set(present), set[str]()
    order = list(recorded)
    for at in reversed(range(len(order))):
        if order[at] in present or order[at] in found:
            after = recorded[order[at]].after
            if after == _ALL:
                return found.union(order[:at])
            if after in by_link:
                found.add(by_link[after])
    return found


def without(recorded: Mapping[str, Placement], ids: Collection[str]) -> dict[str, Placement]:
    """The record less some facts, with the links through them closed up."""
    gone: dict[str, str] = {}
    kept, previous = {}, ""
    for fact_id, placement in recorded.items():
        if (after := gone.get(placement.after)) is not None:
            is_lost = after == AGAIN or (after == _ALL and placement.after != previous)
            placement = placement._replace(after="" if is_lost else after)
        if fact_id in ids:
            gone[link(fact_id)] = placement.after
        else:
            kept[fact_id] = placement
        previous = link(fact_id)
    return kept


def marked_again(recorded: Mapping[str, Placement], ids: Container[str]) -> dict[str, Placement]:
    return {id_: one._replace(after=AGAIN) if id_ in ids else one for id_, one in recorded.items()}


def chained(recorded: Mapping[str, Placement]) -> dict[str, Placement]:
    """For regions that are seen on their page together: each vouches for those before it."""
    linked, after = {}, ""
    for fact_id, one in recorded.items():
        linked[fact_id] = one if one.after in (after, AGAIN) else one._replace(after=after)
        after = _ALL if one.after == AGAIN else link(fact_id)
    return linked


def digest(text: bytes) -> str:
    return f"{crc32(markers.with_line_feeds(text)):08x}"


class RenderRecord:
    def __init__(self, root: str) -> None:
        self._root = root

    def read(self, wiki: str, page: str) -> dict[str, Placement]:
        """By fact id, in the order of rendering."""
        return _replayed(self._data(wiki, page).decode("latin-1"))

    def ids(self, wiki: str, page: str) -> set[str]:
        """Of every fact that has a line, though its region may have been cut since."""
        return markers.cited_ids(self._data(wiki, page))

    def ends_again(self, wiki: str, page: str) -> bool:
        """Whether the region that was last written is one that was on its page before."""
        return files.ends_with(self._path(wiki, page), f" {AGAIN}\n".encode())

    def pages(self, wiki: str) -> list[str]:
        root = Path(self._root, wiki)
        names = (path.relative_to(root).as_posix()[:-8] for path in root.rglob("*.md.offsets"))
        return list(filter(is_page_path, names))

    def add(
        self,
        wiki: str,
        page: str,
        placements: Mapping[str, Placement],
        amendments: Sequence[Amendment] = (),
    ) -> None:
        amended = "".join("~{} {} {} {} \n".format(*one) for one in amendments)
        files.append(self._path(wiki, page), amended.encode() + _lines(placements))
        if amendments and self._data(wiki, page).count(b"~") >= _MOST_AMENDMENTS:
            self.replace(wiki, page, self.read(wiki, page))

    def replace(self, wiki: str, page: str, placements: Mapping[str, Placement]) -> None:
        """A kill leaves the old record or the new one, and a failure leaves none."""
        path = self._path(wiki, page)
        draft = os.path.join(os.path.dirname(path), files.TEMPORARY)
        _remove(draft)
        if not placements:
            _remove(path)
            return
        try:
            files.append(draft, _lines(placements))
            os.replace(draft, path)
        except OSError:
            _remove(path)
            raise

    def _data(self, wiki: str, page: str) -> bytes:
        try:
            return files.read(self._path(wiki, page), sys.maxsize)
        except OSError:
            return b""

    def _path(self, wiki: str, page: str) -> str:
        # Without ".md", which editors would list as a page.
        return f"{self._root}{os.sep}{wiki}{os.sep}{page}.offsets"


def _replayed(text: str) -> dict[str, Placement]:
    # Starts are kept apart, so that shifting them all is one comprehension. Until the end, a
    # placement holds the index of its start, and its size.
    starts: list[int] = []
    regions: dict[str, Placement] = {}
    cut: set[str] = set()
    for is_amendment, fact_id, start, number, hashed, after in _LINE.findall(text):
        if is_amendment:
            at, growth = int(start), int(number)
            starts = [one + growth if one > at else one for one in starts]
            if fact_id in regions and hashed:
                place, size, _, after = regions[fact_id]
                regions[fact_id] = Placement(place, size + growth, hashed, after)
            elif fact_id in regions:
                cut.add(fact_id)
            continue
        # A fact that was rendered again counts from the second time.
        if fact_id in regions:
            after = after if fact_id in cut else AGAIN
            regions, cut = without(regions, cut | {fact_id}), set()
        regions[fact_id] = Placement(len(starts), int(number) - int(start), hashed, after)
        starts.append(int(start))
    recorded = {
        fact_id: Placement(starts[place], starts[place] + size, hashed, after)
        for fact_id, (place, size, hashed, after) in regions.items()
    }
    return without(recorded, cut) if cut else recorded


def _lines(placements: Mapping[str, Placement]) -> bytes:
    lines = ["{} {} {} {} {}\n".format(id_, *placement) for id_, placement in placements.items()]
    return "".join(lines).encode()


def _remove(path: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)
