"""Writing a result where the user asked for it."""

import os
from pathlib import Path

from mwe_core.home import files
from mwe_core.model.errors import InvalidInput

FilePath = str | os.PathLike[str]


def check_target(path: FilePath) -> None:
    """Before the work, so that a slip in a path wastes none."""
    if Path(path).is_dir():
        raise InvalidInput(f"Cannot write {path}: it is a folder. Name a file.")
    if not Path(path).parent.is_dir():
        raise InvalidInput(f"Cannot write {path}: its folder does not exist.")


def save(path: FilePath, data: bytes) -> None:
    try:
        if Path(path).is_file():  # It may be the input, which a failure must leave whole.
            files.replace(os.path.realpath(path), data)
        else:
            Path(path).write_bytes(data)
    except OSError as error:
        raise InvalidInput(f"Cannot write {path}: {error.strerror}.") from error
