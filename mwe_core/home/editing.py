"""Changing a page's bytes to agree with facts. Every other byte is kept."""

import re
from bisect import bisect_right
from collections.abc import Collection, Mapping

from mwe_core.home import markers
from mwe_core.home.loose_text import REDACTED, LooseTexts
from mwe_core.home.rendered import Amendment, Placement, digest, link, marked_again, without

_SEAL = b"{{}}"
_SEALED_BLOT = re.compile(rb"%b(?=[^\w{]*%b)" % (re.escape(_SEAL), re.escape(REDACTED.encode())))
_FEW_FACTS = 100  # For more, one parse is quicker than a search for each.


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


def splice(
    page: bytes, wanted: Mapping[str, str | None], expendable: Mapping[str, Collection[str]]
) -> tuple[bytes, list[Amendment], dict[str, Placement]] | None:
    """The usual write, which parses only the regions that it changes and needs no record.

    Returns the page, its amendments and the new placements. If someone has been at one of those
    regions, it returns None, and the case is one for `rewrite`.
    """
    if page and len(wanted) > _FEW_FACTS:
        return None
    amendments, absent = [], {}
    for fact_id, text in wanted.items():
        opening = markers.opening(fact_id)
        start = page.find(opening)
        if start < 0 and text is not None:
            absent[fact_id] = text
            continue
        region = markers.region_at(page, start) if start >= 0 else None
        if not region or _was_edited(region, None, expendable) or page.find(opening, start + 1) > 0:
            return None
        if text is None:
            new, end = b"", markers.line_span(page, region)[1]
            if end == region.end or markers.ends_open(page, start):
                return None
        else:
            new, end = markers.region_bytes(fact_id, text, markers.line_end_of(page)), region.end
            if new == page[start:end]:  # It is there already, so it is the record that is behind.
                return None
        growth = len(new) - (end - start)
        amendments.append(Amendment(fact_id, start, growth, digest(text.encode()) if text else ""))
        page = b"".join((memoryview(page)[:start], new, memoryview(page)[end:]))
    page, placements = append(page, absent)
    return page, amendments, placements


def rewrite(
    page: bytes,
    wanted: Mapping[str, str | None],
    recorded: Mapping[str, Placement],
    expendable: Mapping[str, Collection[str]] | None,
    sealed: Collection[int] = (),
) -> tuple[bytes, dict[str, Placement]]:
    """Give each region in `wanted` its text, or cut it for None. Returns all placements.

    A region is changed only if it holds what was rendered or one of its `expendable` texts.
    Anything else is someone's edit. With `expendable` None, nothing is spared.

    A cut must not join stray markers on its two sides into a region, whose prose would pass for a
    fact's text. Where it would, it is `sealed` with an empty marker.
    """
    line_end = markers.line_end_of(page)
    placements = dict(recorded)
    pieces: list[bytes] = []
    copied = shift = 0
    absent = dict(wanted)
    cut: set[str] = set()
    settled: set[str] = set()
    found: set[str] = set()
    seams: dict[int, int] = {}
    for region in markers.regions(page):
        fact_id, start, end = region.fact_id, region.start + shift, region.end + shift
        before = recorded.get(fact_id)
        absent.pop(fact_id, None)
        found.add(fact_id)
        if fact_id not in wanted or _was_edited(region, before, expendable):
            if before and fact_id not in settled:
                placements[fact_id] = before._replace(start=start, end=end)
            continue
        # An edited region may be the copy, so the first that is not edited stays too.
        is_copy = fact_id in settled
        settled.add(fact_id)
        text = None if is_copy else wanted[fact_id]
        if text is None:
            new = _SEAL if region.start in sealed else b""
            cut_start, cut_end = markers.line_span(page, region)
            seams[region.start] = start
            cut.update(() if is_copy else (fact_id,))
        else:
            is_right = markers.with_line_feeds(region.body) == text.encode()
            as_found = page[region.start : region.end]
            new = as_found if is_right else markers.region_bytes(fact_id, text, line_end)
            cut_start, cut_end = region.start, region.end
            after = before.after if before else ""
            placements[fact_id] = Placement(start, start + len(new), digest(text.encode()), after)
        pieces += (page[copied:cut_start], new)
        copied, shift = cut_end, shift + len(new) - (cut_end - cut_start)
    # One that is new to the record, above one that is on it, may be the older of the two.
    lowest = max((placements[id_].start for id_ in found - cut if id_ in recorded), default=0)
    above = {id_ for id_ in settled - cut if id_ not in recorded and placements[id_].start < lowest}
    placements = marked_again(placements, above)
    rest = b"".join((*pieces, page[copied:]))
    if seams and not sealed and (joined := _inside_regions(rest, seams)):
        return rewrite(page, wanted, recorded, expendable, joined)
    page, added = append(rest, {id_: text for id_, text in absent.items() if text is not None})
    return page, without(placements, cut | added.keys()) | marked_again(added, recorded)


def wipe(
    page: bytes, texts: Mapping[str, Collection[str]], recorded: Mapping[str, Placement]
) -> tuple[bytes, dict[str, Placement]]:
    """Cut these facts' regions whatever they hold, and blot those whose markers are broken."""
    here = {id_ for id_ in (*markers.opened_ids(page), *recorded) if id_ in texts}
    page, placements = rewrite(page, dict.fromkeys(here), recorded, None)
    if lost := here & {*markers.opened_ids(page), *placements}:
        # A stray marker hides the prose around it, so one stays where no text is recognised.
        page = markers.replace_openings(page, lost, _SEAL)
        page = _SEALED_BLOT.sub(b"", without_unmarked(page, lost, texts))
        return rewrite(page, {}, without(placements, lost), None)
    return page, placements


def without_unmarked(
    page: bytes, recorded: Collection[str], texts: Mapping[str, Collection[str]]
) -> bytes:
    """Blot the lines of those of these facts that were rendered here and lost their markers."""
    lost = {id_ for id_ in recorded if id_ in texts} - markers.opened_ids(page)
    loose = [text for fact_id in lost for text in texts[fact_id]]
    return LooseTexts(loose, whole_lines=True).blot_page(page) if loose else page


def _inside_regions(page: bytes, offsets: Mapping[int, int]) -> set[int]:
    """The keys whose offsets fall between two bytes of one region."""
    edges = [at for one in markers.regions(page) for at in (one.start + 1, one.end)]
    return {key for key, at in offsets.items() if bisect_right(edges, at) % 2}


def _was_edited(
    region: markers.Region,
    before: Placement | None,
    expendable: Mapping[str, Collection[str]] | None,
) -> bool:
    if expendable is None or (before and before.digest == digest(region.body)):
        return False
    body = markers.with_line_feeds(region.body)
    return all(body != text.encode() for text in expendable[region.fact_id])
