"""How much of a large wiki goes into one answer."""

import re
from collections.abc import Iterable

from mwe_core import Memory, PageName, ReviewPair

PORTION_CHARACTERS = 20_000  # About 5,000 tokens of an agent's context.
_QUOTED_CHARACTERS = 2000
_NEWEST_PAIRS = 200
_NUMBERED_INBOX = re.compile(r"inbox-([0-9]+)\.md")


def portion(text: str, start: int) -> tuple[str, int | None]:
    """Whole lines if any fit, and where the next portion starts, if there is one."""
    end = start + PORTION_CHARACTERS
    if end >= len(text):
        return text[start:], None
    end = text.rfind("\n", start, end) + 1 or end
    return text[start:end], end


def quoted(text: str) -> str:
    """A fact's text, for a list of several."""
    if len(text) <= _QUOTED_CHARACTERS:
        return text
    return f"{text[:_QUOTED_CHARACTERS]} [cut: history gives all {len(text):,} characters]"


def newest_pairs(memory: Memory) -> tuple[list[ReviewPair], int | str]:
    """The head of the review queue, and how many wait. Counting a long queue would read it all."""
    pairs = memory.review(limit=_NEWEST_PAIRS)
    return pairs, len(pairs) if len(pairs) < _NEWEST_PAIRS else f"{_NEWEST_PAIRS} or more"


def named_first(pages: Iterable[PageName]) -> list[PageName]:
    """A large wiki has hundreds of numbered inboxes, which would bury the pages people named."""

    def place(name: PageName) -> tuple[bool, int]:
        numbered = _NUMBERED_INBOX.fullmatch(name.page)
        return (True, -int(numbered[1])) if numbered else (False, 0)

    return sorted(pages, key=place)
