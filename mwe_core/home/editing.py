"""Changing a page's bytes to agree with facts. Every other byte is kept."""

from collections.abc import Collection, Mapping

from mwe_core.home import markers
from mwe_core.home.rendered import Placement, digest, link, without


def append(page: bytes, texts: Mapping[str, str]) -> tuple[bytes, dict[str, Placement]]:
    """Add a line for each text, by fact id. Returns the page and the new placements."""
    if not texts:
        return page, {}
    line_end = markers.line_end_of(page)
    pieces = [markers.ended(page)]
    at = len(pieces[0])
    placements = {}
    after = link(markers.last_id(page))
    for fact_id, text in texts.items():
        region = markers.region_bytes(fact_id, text, line_end)
        placements[fact_id] = Placement(at, at + len(region), digest(text.encode()), after)
        after = link(fact_id)
        pieces += (region, line_end)
        at += len(region) + len(line_end)
    return b"".join(pieces), placements


def rewrite(
    page: bytes,
    wanted: Mapping[str, str | None],
    recorded: Mapping[str, Placement],
    expendable: Mapping[str, Collection[str]] | None,
) -> tuple[bytes, dict[str, Placement]]:
    """Give each region in `wanted` its text, or cut it for None. Returns all placements.

    A region is changed only if it holds what was rendered or one of its `expendable` texts.
    Anything else is someone's edit. With `expendable` None, nothing is spared.
    """
    line_end = markers.line_end_of(page)
    placements = dict(recorded)
    pieces: list[bytes] = []
    copied = shift = 0
    absent = dict(wanted)
    cut: set[str] = set()
    for region in markers.regions(page):
        fact_id, start, end = region.fact_id, region.start + shift, region.end + shift
        before = recorded.get(fact_id)
        is_copy = fact_id not in absent
        absent.pop(fact_id, None)
        if fact_id not in wanted or _was_edited(region, before, expendable):
            if before:
                placements[fact_id] = before._replace(start=start, end=end)
            continue
        text = None if is_copy else wanted[fact_id]
        if text is None:
            new, (cut_start, cut_end) = b"", markers.line_span(page, region)
            cut.update(() if is_copy else (fact_id,))
        else:
            new = markers.region_bytes(fact_id, text, line_end)
            cut_start, cut_end = region.start, region.end
            after = before.after if before else ""
            placements[fact_id] = Placement(start, start + len(new), digest(text.encode()), after)
        pieces += (page[copied:cut_start], new)
        copied, shift = cut_end, shift + len(new) - (cut_end - cut_start)
    page, added = append(
        b"".join((*pieces, page[copied:])),
        {fact_id: text for fact_id, text in absent.items() if text is not None},
    )
    return page, without(placements, cut | added.keys()) | added


def _was_edited(
    region: markers.Region,
    before: Placement | None,
    expendable: Mapping[str, Collection[str]] | None,
) -> bool:
    if expendable is None or (before and before.digest == digest(region.body)):
        return False
    body = markers.with_line_feeds(region.body)
    return all(body != text.encode() for text in expendable[region.fact_id])
