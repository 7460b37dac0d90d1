"""Whether a home has stored a fact, which tells a missing store from one that is not made yet."""

from contextlib import suppress
from pathlib import Path

from mwe_core.home import files


class StoreMark:
    def __init__(self, home: Path) -> None:
        self._path = home / ".mwe" / "stored"
        self._is_set = False

    def is_set(self) -> bool:
        """A rendered page counts too, since a backup or an earlier release's home has no mark."""
        with suppress(OSError):
            return self._path.exists() or any(self._path.with_name("rendered").rglob("*.offsets"))
        return False

    def set(self) -> None:
        if not self._is_set:
            with suppress(OSError):  # The write is committed, and the next one tries again.
                files.append(str(self._path), b"")
                self._is_set = True
