"""Durable writes, and locks between processes.

On bare descriptors, because a capture would spend a tenth of its time on file objects.
"""

import errno
import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mwe_core.model.errors import WikiError
from mwe_core.model.limits import require_within

# One name serves a whole folder, since writers hold the lock; a crash leaves at most one behind.
TEMPORARY = ".mwe.tmp"

_BINARY = getattr(os, "O_BINARY", 0)
_LOCK_WAIT_SECONDS = 300
_LOCK_POLL_SECONDS = 0.002


Stamp = list[int]
"""A file's size and times. If they are as before, it need not be read."""


def stamp(path: str) -> Stamp:
    found = os.stat(path)
    return [found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino]


def printable(name: str) -> str:
    """A file's name as valid Unicode, with any byte that is not UTF-8 written like `\\xe9`."""
    return os.fsencode(name).decode(errors="backslashreplace")


def walk(root: str, inside: str = "") -> Iterator[tuple[str, Stamp]]:
    """The files below a folder, by path with forward slashes. Links and dot-files are left out."""
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(f"{root}/{inside}") as entries:
        for entry in entries:
            if entry.name.startswith(".") and entry.name != TEMPORARY:
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from walk(root, f"{inside}{entry.name}/")
            elif entry.is_file(follow_symlinks=False):
                with suppress(FileNotFoundError):
                    yield inside + entry.name, stamp(entry.path)


def read(path: str, limit: int) -> bytes:
    descriptor = os.open(path, os.O_RDONLY | _BINARY)
    try:
        size = os.fstat(descriptor).st_size
        require_within(size, limit, path, "bytes")
        data = b""
        while more := os.read(descriptor, size + 1):
            data += more
        return data
    finally:
        os.close(descriptor)


def ends_with(path: str, ending: bytes) -> bool:
    """False too if it cannot be read."""
    try:
        descriptor = os.open(path, os.O_RDONLY | _BINARY)
        try:
            os.lseek(descriptor, -len(ending), os.SEEK_END)
            return os.read(descriptor, len(ending)) == ending
        finally:
            os.close(descriptor)
    except OSError:
        return False


def replace(path: str, data: bytes) -> None:
    """Replace a file, all or nothing and durably, keeping its permissions."""
    folder = os.path.dirname(path)
    temporary = f"{folder}{os.sep}{TEMPORARY}"
    try:
        mode = stat.S_IMODE(os.stat(path).st_mode)
    except FileNotFoundError:
        mode = 0o600
    if not mode & stat.S_IWUSR:  # A rename would go round it.
        raise PermissionError(errno.EACCES, "The file is read-only", path)
    try:
        descriptor = _create(temporary)
        try:
            _write(descriptor, data)
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
        if mode != 0o600:
            os.chmod(temporary, mode)
        os.replace(temporary, path)
    except OSError:
        with suppress(OSError):
            os.unlink(temporary)
        raise
    sync_folder(folder)


def append(path: str, data: bytes) -> None:
    descriptor = _open(path, os.O_WRONLY | os.O_APPEND)
    try:
        _write(descriptor, data)
    finally:
        os.close(descriptor)


def sync_all(root: Path) -> None:
    """Make a new file, or a new folder and all in it, durable."""
    for path in (*root.rglob("*"), root):
        if path.is_dir():
            sync_folder(str(path))
        else:
            with path.open("rb") as file:
                os.fsync(file.fileno())


def make_folder(folder: str) -> None:
    """Create a folder and its parents, private and durably."""
    if not os.path.isdir(folder):
        parent = os.path.dirname(folder)
        make_folder(parent)
        Path(folder).mkdir(0o700, exist_ok=True)
        sync_folder(parent)


def _open(path: str, flags: int) -> int:
    """Open a file that only its owner may read, making it and its folder if need be."""
    flags |= os.O_CREAT | _BINARY
    try:
        return os.open(path, flags, 0o600)
    except FileNotFoundError:
        make_folder(os.path.dirname(path))
        return os.open(path, flags, 0o600)


@contextmanager
def tried(path: str, seconds: float = 0) -> Iterator[bool]:
    """Whether a lock was had in time. It is for threads and processes, and dies with its holder."""
    import filelock

    try:
        descriptor = _open(path, os.O_RDWR)
    except OSError as error:
        raise WikiError(
            f"Cannot write there: {error}. Check the folder, or name another."
        ) from error
    try:
        deadline = time.monotonic() + seconds
        while not (ours := filelock.lock_descriptor(descriptor, blocking=False)):
            if time.monotonic() >= deadline:
                break
            time.sleep(_LOCK_POLL_SECONDS)
        yield ours
    finally:
        os.close(descriptor)


@contextmanager
def locked(path: str) -> Iterator[None]:
    with tried(path, _LOCK_WAIT_SECONDS) as ours:
        if not ours:
            raise WikiError(f"Another process has held {path} for minutes. Try again later.")
        yield


def _write(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]


def _create(path: str) -> int:
    try:
        return _open(path, os.O_WRONLY | os.O_EXCL)
    except FileExistsError:
        os.unlink(path)  # Never written through: it might be a link to somewhere else.
        return _create(path)


def sync_folder(folder: str) -> None:
    if sys.platform != "win32":  # Windows cannot open a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
