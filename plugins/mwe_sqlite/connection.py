"""A connection that knows whether its files are still the ones under the store's name.

SQLite goes on using a file that was moved, removed or replaced, and reports no error.
"""

import os
import sqlite3
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from urllib.parse import quote

WAIT_SECONDS = 120

type Identity = tuple[int, int]


class Connection(sqlite3.Connection):
    def __init__(self, path: Path) -> None:
        self._path, self._log_path = os.fspath(path), f"{os.path.realpath(path)}-wal"
        self._file = database_at(self._path)
        self._log: Identity | None = None
        self.is_spent = False
        # `Path.as_uri` would import an HTTP client, at the start of every command.
        address = quote(os.fsencode(path.absolute().as_posix())).lstrip("/")
        super().__init__(
            f"file:///{address}?mode=rw",  # It never creates the file.
            timeout=WAIT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            uri=True,
        )

    def note_log(self) -> None:
        """Call this once the journal mode is set."""
        self.execute("PRAGMA schema_version").fetchall()  # A read opens the write-ahead log.
        self._log = _identity(self._log_path)

    def is_in_place(self) -> bool:
        return database_at(self._path) == self._file and _identity(self._log_path) == self._log

    def close(self) -> None:
        with suppress(OSError, sqlite3.Error):
            if database_at(self._path) != self._file:
                self.setconfig(sqlite3.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE)
                if self._log_is_in_place():
                    self._take_log_away()
        super().close()

    def _log_is_in_place(self) -> bool:
        return self._log is not None and _identity(self._log_path) == self._log

    def _take_log_away(self) -> None:
        """Left behind by its file, a log would be replayed into the next file of that name."""
        with naming_lock(Path(self._path)):
            if self._log_is_in_place():
                if _identity(self._path) != self._file:  # Not emptied, so perhaps moved.
                    with suppress(sqlite3.Error):
                        self.execute("PRAGMA wal_checkpoint")
                remove_log(self._log_path.removesuffix("-wal"))


def database_at(path: str | Path) -> Identity | None:
    """None also for an empty file, which SQLite would take for a new database."""
    return _identity(path, least_bytes=1)


def naming_lock(path: Path) -> AbstractContextManager[object]:
    """Held by whoever makes or removes the store's files."""
    from filelock import FileLock

    return FileLock(path.with_name(f".{path.name}.lock"))


def remove_log(database: str | Path) -> None:
    for ending in ("-shm", "-wal"):
        Path(f"{database}{ending}").unlink(missing_ok=True)


def _identity(path: str | Path, least_bytes: int = 0) -> Identity | None:
    try:
        found = os.stat(path)
    except FileNotFoundError:
        return None
    return (found.st_dev, found.st_ino) if found.st_size >= least_bytes else None
