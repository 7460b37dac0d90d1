"""Page paths: which are allowed, and whether one can be created on every system."""

import os
import re
from functools import lru_cache

from mwe_core.model import limits
from mwe_core.model.errors import InvalidInput, PageCaseConflict, UnsafePagePath
from mwe_core.model.facts import RULES_PAGE
from mwe_core.model.names import WINDOWS_DEVICE

_PART = re.compile(r"[A-Za-z0-9-][A-Za-z0-9._-]*(?<!\.)")


@lru_cache(maxsize=1024)
def check_path(page: str) -> None:
    limits.require_within(len(page), limits.PAGE_PATH_CHARACTERS, "The page path", "characters")
    parts = page.split("/")
    for part in parts:
        if not _PART.fullmatch(part):
            raise UnsafePagePath(
                f"{page!r} is not a page path. Each part is made of A-Z a-z 0-9 . _ - and does "
                "not start with . or _, as in plans/q3.md."
            )
        if WINDOWS_DEVICE.match(part):
            raise UnsafePagePath(f"{part!r} names a device on Windows. Choose another name.")
    if not page.endswith(".md"):
        raise UnsafePagePath(f"The page {page!r} must end in lower-case .md.")
    if any(folder.lower().endswith(".md") for folder in parts[:-1]):
        raise UnsafePagePath(f"A folder in {page!r} is named like a page. Leave out its .md.")


def is_page_path(page: str) -> bool:
    try:
        check_path(page)
    except InvalidInput:
        return False
    return True


def resolve(root: str, page: str) -> str:
    """The page's own path, once any links inside the wiki are followed."""
    check_path(page)
    path = root
    for part in page.split("/"):
        path = f"{path}{os.sep}{part}"
        if os.path.islink(path):
            real_root, real = os.path.realpath(root), os.path.realpath(os.path.join(root, page))
            target = real.removeprefix(real_root + os.sep).replace(os.sep, "/")
            if not real.startswith(real_root + os.sep) or not is_page_path(target):
                raise UnsafePagePath(
                    f"A link leads {page} out of the wiki's pages. Remove the link."
                )
            return target
    return page


class Locator:
    """Checks pages against a wiki's folders, and against the pages that it passed before."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._located: dict[str, str] = {}
        self._spellings: dict[str, dict[str, list[str]]] = {}

    def locate(self, page: str) -> str:
        if page not in self._located:
            real = resolve(self._root, page)
            if not self._exists_as_spelt(real):
                self._check_case(real)
            self._located[page] = real
        return self._located[page]

    def _exists_as_spelt(self, page: str) -> bool:
        # Where the other case exists too, the system ignores case and only a listing can tell.
        root = self._root + os.sep
        return os.path.exists(root + page) and not os.path.exists(root + page.swapcase())

    def _check_case(self, page: str) -> None:
        folder = ""
        for part in page.split("/"):
            spellings = self._listing(folder).setdefault(part.lower(), [part])
            if part not in spellings:
                raise PageCaseConflict(
                    f"{folder}{part} differs only by letter case from {folder}{spellings[0]}, "
                    f"which some systems take for the same. Use {self._respelt(page)}."
                )
            folder += f"{part}/"

    def _respelt(self, page: str) -> str:
        folder = ""
        for part in page.split("/"):
            folder += f"{self._listing(folder).get(part.lower(), [part])[0]}/"
        return folder[:-1]

    def _listing(self, folder: str) -> dict[str, list[str]]:
        if folder not in self._spellings:
            path = os.path.join(self._root, folder)
            listing = self._spellings[folder] = {} if folder else {RULES_PAGE: [RULES_PAGE]}
            for name in os.listdir(path) if os.path.isdir(path) else ():
                listing.setdefault(name.lower(), []).append(name)
        return self._spellings[folder]
