"""Finding, reading and writing the notes of a folder, and what mwe keeps in its `.mwe/`."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson

from mwe_core.home import files
from mwe_core.home.files import Stamp
from mwe_core.model import limits
from mwe_core.model.errors import InvalidInput, WikiError
from mwe_core.model.results import Problem
from mwe_core.notes import locks
from mwe_core.notes.note import Note, parse
from mwe_core.notes.records import Shape

_NO_NOTES = ("staging", "index", "node_modules")


class NoteFolder:
    def __init__(self, root: str | os.PathLike[str], create: bool = False) -> None:
        self.root = Path(os.path.realpath(os.path.expanduser(root)))
        if not os.fspath(root) or not (self.root.is_dir() or (create and not self.root.exists())):
            raise InvalidInput(f"{os.fspath(root)!r} is not a folder. Name a folder of notes.")

    def read(
        self, paths: Iterable[str] | None = None, known: Mapping[str, str] | None = None
    ) -> tuple[list[Note], list[Problem]]:
        """The notes in the order of their paths, each with an id of its own, and the rest.

        `known` holds the ids that files had before, by path. They keep them against newcomers.
        """
        notes, problems = [], []
        root, root_name = f"{self.root}{os.sep}", self.root.name
        with self._explained():
            paths = sorted((path for path, _ in _walk(root, "")) if paths is None else paths)
        for path in paths:
            try:
                path.encode()
                notes.append(parse(path, files.read(root + path, limits.NOTE_BYTES), root_name))
            except InvalidInput as error:
                problems.append(Problem(path, str(error)))
            except OSError as error:
                problems.append(Problem(path, f"it cannot be read: {error.strerror}"))
            except UnicodeEncodeError:
                problems.append(Problem(ascii(path), "its name is not UTF-8"))
        return _with_unique_ids(notes, problems, known or {}), problems

    def stamps(self) -> dict[str, Stamp]:
        with self._explained():
            return {
                path: files.stamp(entry.path) for path, entry in _walk(f"{self.root}{os.sep}", "")
            }

    def source(self, path: str) -> str | None:
        try:
            return files.read(self._path(path), limits.NOTE_BYTES).decode(errors="replace")
        except OSError, InvalidInput:
            return None

    def write(self, path: str, source: str, expected: str | None) -> None:
        """Raises `InvalidInput` unless the note is still as `expected`, or absent for None."""
        full = self._path(path)
        if os.path.lexists(full) if expected is None else self.source(path) != expected:
            raise InvalidInput("the file is not as it was read")
        try:
            files.replace(full, source.encode())
        except OSError as error:
            raise InvalidInput(f"it cannot be written: {error.strerror}") from error

    @contextmanager
    def sole_pass(self) -> Iterator[bool]:
        with self._explained():
            if not os.path.exists(ignore := self._path(".mwe/.gitignore")):
                files.replace(ignore, b"*\n")
            with locks.sole_pass(self.root) as ours:
                yield ours

    def recall(self, name: str, fits: Shape) -> Any | None:
        path = Path(self._path(f".mwe/{name}.json"))
        try:
            value = orjson.loads(path.read_bytes())
        except FileNotFoundError:
            return None
        except (OSError, ValueError) as error:
            raise InvalidInput(f"Cannot read {str(path)!r}: {error}. Mend or remove it.") from error
        if not fits(value):
            raise InvalidInput(f"{str(path)!r} is not as mwe wrote it. Mend or remove it.")
        return value

    def remember(self, name: str, value: Any) -> None:
        with self._explained():
            files.replace(self._path(f".mwe/{name}.json"), orjson.dumps(value))

    def remembered(self, folder: str) -> list[str]:
        paths = Path(self._path(f".mwe/{folder}")).glob("*.json")
        return sorted(path.stem for path in paths if path.stem.isascii())

    def _path(self, path: str) -> str:
        # The folder may come from a stranger's repository, links and all.
        if "\0" in path:
            raise InvalidInput(f"{path!r} is not a path.")
        real = os.path.realpath(self.root / path)
        if not real.startswith(f"{self.root}{os.sep}"):
            raise InvalidInput(f"A link leads {path!r} out of the folder. Remove the link.")
        return real

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise WikiError(f"Cannot use the folder {str(self.root)!r}: {error}.") from error


def _walk(root: str, inside: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
    if not os.path.isdir(root + inside):
        return
    with os.scandir(root + inside) as entries:
        for entry in entries:
            name = entry.name
            if name.startswith("."):
                continue
            if entry.is_dir(follow_symlinks=False):
                if name not in _NO_NOTES:
                    yield from _walk(root, f"{inside}{name}/")
            elif (
                name[-3:].lower() == ".md"
                and name != "INDEX.md"
                and entry.is_file(follow_symlinks=False)
            ):
                yield inside + name, entry


def _with_unique_ids(
    notes: list[Note], problems: list[Problem], known: Mapping[str, str]
) -> list[Note]:
    # Another machine may have written its path where this one knew it by its name, or the reverse.
    stated = {
        note.path: note.id
        for note in notes
        if note.fields.get("id") and known.get(note.path) not in note.ids[1:]
    }
    holders = {id_: path for path, id_ in known.items() if stated.get(path, id_) == id_}
    taken = {*stated.values(), *holders}
    stems = Counter(note.id for note in notes if note.path not in stated)
    unique = []
    for note in notes:
        if note.path not in stated and note.path in known:
            note = note._replace(id=known[note.path])
        elif note.path not in stated and (stems[note.id] > 1 or note.id in taken):
            note = note._replace(id=note.path[:-3])  # Files in two folders may share a name.
        if (first := holders.setdefault(note.id, note.path)) == note.path:
            unique.append(note)
        else:
            problems.append(Problem(note.path, f"it has the same id as {first}"))
    return unique
