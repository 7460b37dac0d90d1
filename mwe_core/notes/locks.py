"""The locks that a pass over a notes folder takes. Neither is waited for."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mwe_core.home import files

_UNSIGNED_SECONDS = 60  # A lock that holds no pid yet may be in the middle of being taken.


@contextmanager
def sole_pass(root: Path) -> Iterator[bool]:
    with files.tried(str(root / ".mwe" / "lock")) as ours:
        if not ours or not (root / ".commonwealth").is_dir():
            yield ours
        elif _take(lock := root / ".commonwealth" / "sync.lock"):
            try:
                yield True
            finally:
                lock.unlink(missing_ok=True)
        else:
            yield False


def _take(lock: Path) -> bool:
    """Commonwealth's lock: created exclusively, holding a pid, stale once that process is dead."""
    if _is_stale(lock):
        lock.unlink(missing_ok=True)
    with suppress(FileExistsError), lock.open("x") as file:
        file.write(f"{os.getpid()}\n")
        return True
    return False


def _is_stale(lock: Path) -> bool:
    try:
        pid = lock.read_bytes().strip()
        if not pid.isdigit():
            return time.time() - lock.stat().st_mtime > _UNSIGNED_SECONDS
        if sys.platform != "win32":  # There, this would signal the process.
            os.kill(int(pid), 0)
    except ProcessLookupError, OverflowError:
        return True
    except OSError:
        pass
    return False
