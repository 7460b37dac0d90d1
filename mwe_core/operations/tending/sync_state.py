"""The files in a home's `.mwe/syncs/`: one for each wiki and folder, as of their last sync.

A key is the id of a note. Without its file, a sync only has more to read and less to go by.
"""

import logging
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import orjson
from attrs import asdict, define, field

from mwe_core.home import files
from mwe_core.model.facts import Fact
from mwe_core.operations.engine import Engine
from mwe_core.operations.tending.purged import Purged

_FOLDERS_KEEP = (
    "its note in any folder: a sync empties that, but if the file's name is its title, delete it"
)

log = logging.getLogger("mwe")


@define
class SyncState:
    mark: list[Any] = field(factory=lambda: [0])
    """A bookmark in the journal."""
    view: list[Any] = field(factory=list)
    stamps: dict[str, files.Stamp] = field(factory=dict)
    keys: dict[str, str] = field(factory=dict)
    """By path."""
    facts: dict[str, str] = field(factory=dict)
    """Their ids, by key."""
    bases: dict[str, list[Any]] = field(factory=dict)
    """By key: a path, then the mark of the version that both sides had."""
    revisions: dict[str, list[Any]] = field(factory=dict)
    """By key: the highest revision seen, and the marks of the versions that had it."""
    unsettled: list[str] = field(factory=list)
    withheld: list[str] = field(factory=list)
    to_empty: list[files.Stamp] = field(factory=list)
    """The stamps of the notes of facts that were purged since."""

    @classmethod
    def read(cls, path: Path) -> SyncState | None:
        try:
            state = cls(**orjson.loads(path.read_bytes()))
            state._check()
        except FileNotFoundError:
            return None
        except OSError, ValueError, TypeError, AttributeError, LookupError:
            log.warning("%r is not the state of a sync, and was passed over.", str(path))
            return None
        return state

    def write(self, path: Path) -> None:
        files.replace(str(path), orjson.dumps(asdict(self, recurse=False)))

    def drop(self, purged: Purged) -> bool:
        """Remove all that names a purged fact's note. Returns whether there was any."""
        if not purged.ids:
            return False
        keys = {*self.keys.values(), *self.facts, *self.bases, *self.unsettled}
        keys.update(base[-1] for base in self.bases.values() if base[-1])
        gone = {
            key
            for key in keys
            if (self.facts[key] in purged.ids if key in self.facts else purged.anywhere(key))
        }
        for path in [path for path, key in self.keys.items() if key in gone]:
            key, stamp = self.keys.pop(path), self.stamps.pop(path, None)
            if stamp and key in self.bases:
                self.to_empty.append(stamp)
        for key in gone:
            for by_key in (self.facts, self.bases, self.revisions):
                by_key.pop(key, None)
        for base in self.bases.values():
            base[-1] = None if base[-1] in gone else base[-1]
        self.unsettled = [key for key in self.unsettled if key not in gone]
        self.withheld = [key for key in self.withheld if key not in gone]
        return bool(gone)

    def _check(self) -> None:
        """Also leaves out the stamps of files that were not read, whose names may be anything."""
        _require(list, [self.mark, self.unsettled, self.withheld, self.to_empty])
        _require(list, [*self.bases.values(), *self.revisions.values()])
        _require(str, [*self.keys.values(), *self.facts.values(), *self.unsettled, *self.withheld])
        _require(str, (path for path, _, _, _ in self.bases.values()))
        _require(str, (base[-1] for base in self.bases.values() if base[-1] is not None))
        _require(list, (marks for _, marks in self.revisions.values()))
        _require(int, [self.mark[0], *(number for number, _ in self.revisions.values())])
        self.stamps = {path: stamp for path, stamp in self.stamps.items() if path in self.keys}


def folder_of(engine: Engine) -> Path:
    return engine.home / ".mwe" / "syncs"


def purge(engine: Engine, facts: Collection[Fact]) -> list[str]:
    """Take purged facts' notes out of every sync's state. Returns what is out of reach."""
    purged, unreached = Purged(facts), []
    has_notes = any(fact.external_id for fact in facts)
    with engine.tree.lock():
        for path in sorted(folder_of(engine).glob("*")):
            try:
                if path.suffix != ".json" or (state := SyncState.read(path)) is None:
                    path.unlink(missing_ok=True)
                elif state.drop(purged):
                    has_notes = True
                    state.write(path)
            except OSError as error:
                unreached.append(f"{str(path)!r} ({error.strerror}): remove it")
    return unreached + [_FOLDERS_KEEP] * has_notes


def _require(kind: type, values: Iterable[object]) -> None:
    if not set(map(type, values)) <= {kind}:
        raise TypeError
