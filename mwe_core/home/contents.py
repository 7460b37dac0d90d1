"""Every file under a home that people or their tools may have put there."""

import os
from collections.abc import Iterator
from pathlib import Path

_SQLITE_ENDINGS = ("-wal", "-shm", "-journal")


def contents(home: Path) -> Iterator[str]:
    """Paths from the home, with forward slashes. One that ends in a slash cannot be listed.

    It leaves out mwe's bookkeeping, git's history, and links other than a wiki's own folder.
    """
    folders = [""]
    while folders:
        folder = folders.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(home / folder)}
        except OSError:
            yield folder
            continue
        for name, entry in sorted(entries.items()):
            path = folder + name
            if entry.is_dir(follow_symlinks="wikis/" in (folder, f"{path}/")):
                folders += [f"{path}/"] if name != ".git" and path != ".mwe" else []
            elif entry.is_file(follow_symlinks=False):
                # Closing any descriptor of an open database drops this process's locks on it.
                database = name.rpartition("-")[0] if name.endswith(_SQLITE_ENDINGS) else name
                if folder + database != "mwe.db" and f"{database}-shm" not in entries:
                    yield path
