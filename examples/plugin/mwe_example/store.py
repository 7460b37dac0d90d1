"""A store in one JSON file. Each transaction reads all of it, so it suits only a small wiki.

A writer replaces the whole file at once, which gives readers their snapshots.
"""

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from mwe_core import StoreError
from mwe_example.transaction import JsonTransaction


class JsonStore:
    def __init__(self, path: Path) -> None:
        self._path = path

    @contextmanager
    def reading(self) -> Iterator[JsonTransaction]:
        with self._as_store_error():
            data = json.loads(self._path.read_bytes()) if self._path.exists() else {}
        yield JsonTransaction(data)

    @contextmanager
    def writing(self) -> Iterator[JsonTransaction]:
        with self._lock("write", wait=True), self.reading() as transaction:
            yield transaction
            with self._as_store_error():
                self._replace(json.dumps(transaction.as_data(), default=datetime.isoformat))

    @contextmanager
    def sole_pass(self) -> Iterator[bool]:
        with self._lock("pass", wait=False) as had:
            yield had

    def scrub(self) -> list[str]:
        return ["the disk blocks of earlier versions of the store's file"]

    def close(self) -> None:
        """Nothing stays open between transactions."""

    def _replace(self, text: str) -> None:
        draft = Path(f"{self._path}.new")
        draft.touch(0o600)
        with draft.open("w") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._path)
        if os.name == "posix":  # The rename is durable once its folder is.
            folder = os.open(self._path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)

    @contextmanager
    def _lock(self, name: str, wait: bool) -> Iterator[bool]:
        with ExitStack() as held:
            with self._as_store_error():
                self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
                try:
                    held.enter_context(FileLock(f"{self._path}.{name}", blocking=wait))
                    had = True
                except Timeout:
                    had = False
            yield had

    @contextmanager
    def _as_store_error(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            raise StoreError(f"The store {self._path} failed: {error}. Check the file.") from error
