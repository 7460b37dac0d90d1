"""The pages that facts go to when none is named: `inbox.md`, `inbox-2.md` and so on."""

import os
import re
import stat
from collections.abc import Iterable

from mwe_core.home.paths import Locator
from mwe_core.model.errors import InvalidInput

# A capture rewrites its page, so a page is left once it is this large.
FULL_BYTES = 16 * 1024

_MARKER_BYTES = 48
_INBOX = re.compile(r"inbox-(\d{1,9})\.md")


class Inbox:
    def __init__(self, root: str) -> None:
        self._root = root
        self._number: int | None = None

    def pages_for(self, texts: Iterable[str]) -> list[str]:
        """A page for each text. Call it under the tree's lock."""
        locator = Locator(self._root)
        number = self._number or self._newest()
        size = self._size(locator, number)
        pages = []
        for text in texts:
            while size >= FULL_BYTES:
                number += 1
                size = self._size(locator, number)
            size += len(text.encode()) + _MARKER_BYTES
            pages.append(_name(number))
        self._number = number
        return pages

    def _newest(self) -> int:
        names = os.listdir(self._root) if os.path.isdir(self._root) else []
        return max((int(match[1]) for match in map(_INBOX.fullmatch, names) if match), default=1)

    def _size(self, locator: Locator, number: int) -> int:
        page = _name(number)
        try:
            if number != self._number:  # The page in use was checked when it was chosen.
                locator.locate(page)
            found = os.lstat(f"{self._root}{os.sep}{page}")
            return found.st_size if stat.S_ISREG(found.st_mode) else FULL_BYTES
        except InvalidInput:
            return FULL_BYTES  # Such as a hand-made Inbox.md: go on to the next.
        except OSError:
            return 0


def is_inbox(page: str) -> bool:
    return page == _name(1) or bool(_INBOX.fullmatch(page))


def _name(number: int) -> str:
    return "inbox.md" if number <= 1 else f"inbox-{number}.md"
