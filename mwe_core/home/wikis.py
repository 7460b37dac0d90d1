"""The folder of each wiki: finding, reading and writing its files, whatever they hold."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from mwe_core.home import files, paths
from mwe_core.home.files import Stamp
from mwe_core.home.inbox import Inbox
from mwe_core.model import limits
from mwe_core.model.errors import LimitExceeded, WikiError

_META = "_meta.md"
_SMART = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*---(?:(?![\r\n]---).)*?"
    rb"[\r\n](?:smart|companion) *: *[\"']?(?:true|yes)\b",
    re.DOTALL | re.IGNORECASE,
)

log = logging.getLogger("mwe")


class WikiFolders:
    def __init__(self, root: str) -> None:
        self._root = root
        self._inboxes: dict[str, Inbox] = {}
        self._created: set[str] = set()

    def folder(self, wiki: str) -> str:
        return f"{self._root}{os.sep}{wiki}"

    def folders(self) -> list[str]:
        """The names of all that are there, whether or not they are wikis."""
        names = os.listdir(self._root) if os.path.isdir(self._root) else []
        return sorted(name for name in names if not name.startswith("."))

    def locator(self, wiki: str) -> paths.Locator:
        return paths.Locator(self.folder(wiki))

    def inbox(self, wiki: str) -> Inbox:
        if wiki not in self._inboxes:
            self._inboxes[wiki] = Inbox(self.folder(wiki))
        return self._inboxes[wiki]

    def create(self, wiki: str) -> None:
        meta = self._meta(wiki)
        with best_effort(wiki, _META):
            if not os.path.exists(meta):
                files.replace(meta, f'---\nname: "{wiki}"\n---\n'.encode())
            self._created.add(wiki)

    def is_smart(self, wiki: str) -> bool:
        """Whether `_meta.md` says that the wiki is written by hand."""
        try:
            return bool(_SMART.match(files.read(self._meta(wiki), limits.NOTE_BYTES)))
        except OSError, LimitExceeded:
            return False

    def require_writable(self, wiki: str) -> None:
        if self.is_smart(wiki):
            raise WikiError(
                f"The wiki {wiki!r} is marked smart in its _meta.md, so it is written by hand. "
                "Edit its pages, or write to another wiki."
            )

    def files(self, wiki: str, meta: bool = False) -> dict[str, Stamp]:
        """Every Markdown file of a wiki, whatever its name, less links and hidden ones."""
        found = dict(files.walk(self.folder(wiki)))
        names = (name for name in sorted(found) if meta or name != _META)
        return {name: found[name] for name in names if name.endswith(".md")}

    def pages(self, wiki: str) -> list[str]:
        return list(filter(paths.is_page_path, self.files(wiki)))

    def read(self, wiki: str, page: str) -> bytes | None:
        try:
            data = files.read(self._path(wiki, page), limits.PAGE_BYTES)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise _failure("read", wiki, page, error) from error
        if b"\0" in data:  # UTF-16, in which no marker would be seen and no fact hidden.
            raise WikiError(f"The page {wiki}/{page} is not UTF-8 text. Save it as UTF-8.")
        return data

    def read_as_listed(self, wiki: str, page: str) -> bytes | None:
        """None also for a link, and where a system that ignores case would open another name."""
        path = self.folder(wiki)
        for part in page.split("/"):
            folder, path = path, f"{path}{os.sep}{part}"
            is_in_doubt = os.path.exists(f"{folder}{os.sep}{part.swapcase()}")
            if os.path.islink(path) or (is_in_doubt and part not in os.listdir(folder)):
                return None
        return self.read(wiki, page) if os.path.isfile(path) else None

    def write(self, wiki: str, page: str, data: bytes) -> None:
        limits.require_within(len(data), limits.PAGE_BYTES, f"The page {page}", "bytes")
        try:
            files.replace(self._path(wiki, page), data)
        except OSError as error:
            raise _failure("write", wiki, page, error) from error
        if wiki not in self._created:
            self.create(wiki)

    def _meta(self, wiki: str) -> str:
        return f"{self.folder(wiki)}{os.sep}{_META}"

    def _path(self, wiki: str, page: str) -> str:
        folder = self.folder(wiki)
        return f"{folder}{os.sep}{paths.resolve(folder, page)}"


@contextmanager
def best_effort(wiki: str, page: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        log.warning("The bookkeeping for %s/%s was not written: %s", wiki, page, error)


def _failure(verb: str, wiki: str, page: str, error: OSError) -> WikiError:
    return WikiError(
        f"Cannot {verb} the page {wiki}/{page}: {error.strerror or error}. Check the file and "
        "the free disk space, then try again."
    )
