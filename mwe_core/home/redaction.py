"""A page as one reader sees it. Whatever is in doubt is hidden."""

from collections.abc import Callable, Collection, Mapping
from operator import attrgetter

from mwe_core.home import markers
from mwe_core.home.loose_text import REDACTED, LooseTexts
from mwe_core.model.facts import Fact


def redact(
    page: bytes,
    readable: Mapping[str, Fact],
    loose: Collection[str],
    hidden: Collection[str],
    show: Callable[[Fact], str] = attrgetter("text"),
) -> str:
    """`readable` holds the facts to show, by id, and `loose` the texts that lost their markers.

    `hidden` holds the texts of the other regions, which may also stand on a line without markers.
    Inside a sentence they are left alone: a gap there would tell the reader what they say.
    """
    anywhere, on_lines = LooseTexts(loose, whole_lines=False), LooseTexts(hidden, whole_lines=True)
    pieces = []
    for _, prose, region in markers.split(page.removeprefix(markers.BOM)):
        if markers.has_marker(prose):
            doubtful = prose.strip()
            prose = prose.replace(doubtful, REDACTED.encode())
        else:
            prose = on_lines.blot(anywhere.blot(prose))
        pieces.append(markers.with_line_feeds(prose).decode(errors="replace"))
        if region:
            # The row's text, never the page's: anyone could have typed that id around any text.
            fact = readable.get(region.fact_id)
            pieces.append(show(fact) if fact else REDACTED)
    return "".join(pieces)
