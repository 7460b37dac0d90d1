"""The markers that git leaves in a page where it could not merge."""

import re
from collections.abc import Callable, Iterable

from mwe_core.home import markers

# Not anchored, since a formatter may have made a heading of the line or joined it to another.
# A row of equals signs also underlines a heading, so it does not count.
_MARK = re.compile(rb"(?<![^\s#])([<|>])\1{6,}+(?!\S)")


def has_conflict(page: bytes, versions: Callable[[str], Iterable[str]]) -> bool:
    """Whether a conflict is inside or around a region. `versions` gives a fact's texts by id."""
    if not _MARK.search(page):
        return False
    is_open = False
    for _, prose, region in markers.split(page):
        at = 0
        for mark in _MARK.finditer(prose):
            if is_open and markers.has_marker(prose[at : mark.start()]):
                return True
            is_open, at = mark[1] != b">", mark.end()
        if region and (is_open or _has_new_marks(region, versions(region.fact_id))):
            return True
    return False


def _has_new_marks(region: markers.Region, texts: Iterable[str]) -> bool:
    """A fact may be about conflict markers."""
    own = max((len(_MARK.findall(text.encode())) for text in texts), default=0)
    return len(_MARK.findall(region.body)) > own
