"""Regions in a page's bytes: `{{f=<id>}}text{{/}}`."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

_CLOSE = b"{{/}}"
_OPEN = re.compile(rb"\{\{f=([0-9a-f-]{36})\}\}")
# No two braces meet inside a body, though its last "{" may touch the closing marker.
_REGION = re.compile(
    _OPEN.pattern + rb"((?:[^{}]++|\}(?!\})|\{(?!\{)|\{(?=\{\{/\}\}))*+)" + re.escape(_CLOSE)
)
_ID = re.compile(rb"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_LINE_END = re.compile(rb"\r\n|\n|\r")
BOM = b"\xef\xbb\xbf"


class Region(NamedTuple):
    fact_id: str
    start: int
    end: int
    body: bytes


def regions(page: bytes) -> list[Region]:
    return [
        Region(match[1].decode(), match.start(), match.end(), match[2])
        for match in _REGION.finditer(page)
    ]


def region_at(page: bytes, start: int) -> Region | None:
    match = _REGION.match(page, start)
    return Region(match[1].decode(), start, match.end(), match[2]) if match else None


def opening(fact_id: str) -> bytes:
    return b"{{f=%b}}" % fact_id.encode()


def opened_ids(page: bytes) -> set[str]:
    """Those in any opening marker, whether or not it is closed."""
    return {fact_id.decode() for fact_id in _OPEN.findall(page)}


def cited_ids(data: bytes) -> set[str]:
    """Those that stand anywhere, in a marker or not."""
    return {fact_id.decode() for fact_id in _ID.findall(data)}


def replace_openings(page: bytes, ids: Container[str], new: bytes) -> bytes:
    return _OPEN.sub(lambda match: new if match[1].decode() in ids else match[0], page)


def split(page: bytes) -> Iterator[tuple[int, bytes, Region | None]]:
    """Each stretch of prose, with its offset and the region after it. The last has none."""
    at = 0
    for region in regions(page):
        yield at, page[at : region.start], region
        at = region.end
    yield at, page[at:], None


def last_id(page: bytes) -> str:
    """The id in the page's last opening marker, or nothing."""
    match = _OPEN.match(page, max(0, page.rfind(b"{{f=")))
    return match[1].decode() if match else ""


def ends_open(page: bytes, at: int) -> bool:
    """Whether the last opening marker before an offset belongs to no region."""
    start = page.rfind(b"{{f=", 0, at)
    return start >= 0 and not _REGION.match(page, start)


def region_bytes(fact_id: str, text: str, line_end: bytes) -> bytes:
    return opening(fact_id) + text.encode().replace(b"\n", line_end) + _CLOSE


def has_marker(prose: bytes) -> bool:
    return b"{{" in prose or b"}}" in prose


def line_end_of(page: bytes) -> bytes:
    first = _LINE_END.search(page)
    return first[0] if first else b"\n"


def with_line_feeds(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def ended(page: bytes) -> bytes:
    """The page with its last line closed, so that another can follow."""
    closed = page in (b"", BOM) or page.endswith((b"\n", b"\r"))
    return page if closed else page + line_end_of(page)


def line_span(page: bytes, region: Region) -> tuple[int, int]:
    """The region with its line end, if it has the line to itself."""
    starts_line = region.start == 0 or page[region.start - 1] in b"\r\n"
    line_end = _LINE_END.match(page, region.end)
    return region.start, line_end.end() if starts_line and line_end else region.end
