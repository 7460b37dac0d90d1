"""The users who act through this home. On a shared store, its pages hold only what they read."""

import os
from collections.abc import Iterable

from mwe_core.home import files


class Residents:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._known: set[str] = set()

    def add(self, users: Iterable[str]) -> None:
        for user in users:
            if user not in self._known:
                files.append(f"{self._folder}{os.sep}{user}", b"")
                self._known.add(user)

    def names(self) -> list[str]:
        found = os.listdir(self._folder) if os.path.isdir(self._folder) else []
        return sorted(name for name in found if not name.startswith("."))
