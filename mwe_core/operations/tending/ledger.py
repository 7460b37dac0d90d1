"""What a home knows from its last sync of one wiki with one folder, and so what has changed since.

It is the home's and not the store's, since two machines on one store have a clone each. A key is
the id of a note.
"""

from collections.abc import Collection
from contextlib import suppress
from hashlib import blake2b
from typing import NamedTuple

from mwe_core.home import files
from mwe_core.home.wikis import best_effort
from mwe_core.model.facts import Fact
from mwe_core.model.names import Wiki
from mwe_core.model.results import Problem
from mwe_core.notes.folder import NoteFolder
from mwe_core.notes.note import Note
from mwe_core.operations.actor import Actor
from mwe_core.operations.change import reading
from mwe_core.operations.engine import Engine
from mwe_core.operations.tending.former_ids import with_former_ids
from mwe_core.operations.tending.intake import facts_by_key
from mwe_core.operations.tending.old_copies import Seen
from mwe_core.operations.tending.past import Pasts
from mwe_core.operations.tending.purged import Purged
from mwe_core.operations.tending.sync_state import SyncState, folder_of
from mwe_core.operations.tending.versions import Mark
from mwe_core.operations.upkeep import bookmarks

_RULES = 2  # Raised when notes that have not changed need to be weighed again.


class Sides(NamedTuple):
    facts: dict[str, Fact]
    notes: dict[str, Note]
    unreadable: list[Problem]


class Ledger:
    def __init__(self, engine: Engine, actor: Actor, wiki: Wiki, folder: NoteFolder) -> None:
        name = blake2b(bytes(folder.root), digest_size=8).hexdigest()
        self._path = folder_of(engine) / f"{wiki.name}.{name}.json"
        self._engine, self._user, self._wiki, self.folder = engine, actor.name, wiki.name, folder
        self.mark = bookmarks.bookmark(actor.transaction)
        last = SyncState.read(self._path) or SyncState()
        if not (0 < last.mark[0] <= self.mark[0] and bookmarks.is_of(actor.transaction, last.mark)):
            last = SyncState()
        self.purged = Purged.load(actor, wiki.name)
        last.drop(self.purged)  # Another home on this store may have purged one.
        # Which facts go out, and which may be changed, depends on these.
        self._view = [wiki.owner, sorted(wiki.shared_with), sorted(actor.principals), _RULES]
        self._since = last.mark if last.view == self._view else None
        self._has_news = self.mark != self._since
        self._stamps, self._keys, self._fact_ids = last.stamps, last.keys, last.facts
        self._bases, self._revisions, self._to_empty = last.bases, last.revisions, last.to_empty
        self.unsettled = set(last.unsettled)
        """Keys that the next sync weighs again, whatever changes."""
        self.withheld = set(last.withheld)

    def changes(self, actor: Actor) -> Sides:
        """Both sides of every key that may have changed on either, and of its successors."""
        entries = bookmarks.entries_since(actor.transaction, self._since)
        before, self._stamps = self._stamps, self.folder.stamps()
        paths = bookmarks.changed_files(before, self._stamps)
        self._has_news |= bool(paths)
        keys = self.unsettled | {self._keys[path] for path in paths if path in self._keys}
        for path in self._keys.keys() - self._stamps.keys():
            del self._keys[path]
        sides = Sides({}, {}, [])
        self._add_facts(sides, actor, None if entries is None else bookmarks.named_by(entries))
        self._add_notes(sides, self._stamps if entries is None else paths & self._stamps.keys())
        self._find_former_ids(sides, actor)
        self._follow(sides, actor, keys)
        self.unsettled = {*sides.facts, *sides.notes}
        self.withheld -= self.unsettled
        return sides

    def base(self, key: str) -> Mark | None:
        """Of the version that both sides had."""
        return self._bases[key][1:] if key in self._bases else None

    def seen(self, key: str) -> Seen:
        return Seen(*self._revisions.get(key, ()))

    def is_as_when_purged(self, note: Note) -> bool:
        return self._stamps[note.path] in self._to_empty

    def path(self, key: str) -> str | None:
        """Where its note was, unless another's is there now."""
        path = self._bases[key][0] if key in self._bases else None
        return path if path and self._keys.get(path, key) == key else None

    def know(self, key: str, fact: Fact) -> None:
        self._fact_ids[key] = fact.id

    def agree(self, key: str, path: str, mark: Mark, revision: int) -> None:
        seen = self.seen(key)
        if revision > seen.revision:
            self._revisions[key] = [revision, [mark[:2]] if key in self._bases else []]
        elif revision == seen.revision and seen.versions and mark[:2] not in seen.versions:
            self._revisions[key] = [revision, [*seen.versions, mark[:2]]]
        self._has_news |= self._bases.get(key) != [path, *mark]
        self._bases[key] = [path, *mark]

    def wrote(self, key: str, path: str) -> None:
        self._has_news, self._keys[path] = True, key
        with suppress(OSError):
            self._stamps[path] = files.stamp(f"{self.folder.root}/{path}")

    def save(self) -> None:
        """Best effort. Under the lock that a purge takes, so that none is written over."""
        if not self._has_news:
            return
        state = SyncState(
            self.mark,
            self._view,
            {path: stamp for path, stamp in self._stamps.items() if path in self._keys},
            dict(self._keys),
            self._fact_ids,
            self._bases,
            self._revisions,
            list(self.unsettled),
            list(self.withheld),
        )
        with self._engine.tree.lock(), best_effort(self._path.parent.name, self._path.name):
            with reading(self._engine, self._user) as actor:
                state.drop(Purged.load(actor, self._wiki))
            state.write(self._path)

    def _find_former_ids(self, sides: Sides, actor: Actor) -> None:
        notes = [note for key, note in sides.notes.items() if key not in self._fact_ids]
        others = {other for note in notes for other in note.ids[1:]} & sides.facts.keys()
        others.difference_update(self._keys.values() if others else ())
        if not others:
            return
        pasts = Pasts(actor, [sides.facts[key] for key in others])
        texts = {key: pasts.of(sides.facts[key]).texts for key in others}
        for note in with_former_ids(notes, texts.get):
            del sides.notes[self._keys[note.path]]
            sides.notes[note.id], self._keys[note.path] = note, note.id

    def _follow(self, sides: Sides, actor: Actor, keys: set[str]) -> None:
        """Add the other side of each key, and successors, since one change can close a ring."""
        keys = {*keys, *sides.facts, *sides.notes}
        paths = {key: path for path, key in self._keys.items()} if keys else {}
        refused = {problem.name for problem in sides.unreadable}
        seen: set[str] = set()
        while keys:
            seen |= keys
            unread = {paths[key] for key in keys - sides.notes.keys() if key in paths} - refused
            self._add_notes(sides, unread, {path: self._keys[path] for path in unread})
            ids = {
                self._fact_ids[key] for key in keys - sides.facts.keys() if key in self._fact_ids
            }
            self._add_facts(sides, actor, ids)
            facts = [sides.facts[key] for key in keys if key in sides.facts]
            notes = [sides.notes[key] for key in keys if key in sides.notes]
            successors = {fact.superseded_by for fact in facts if fact.superseded_by}
            keys = self._add_facts(sides, actor, successors)
            keys = (keys | {note.superseded_by for note in notes if note.superseded_by}) - seen

    def _add_facts(self, sides: Sides, actor: Actor, ids: Collection[str] | None) -> set[str]:
        facts = facts_by_key(actor, self._wiki, self.purged, ids, self._fact_ids)
        sides.facts.update(facts)
        self._fact_ids |= {key: fact.id for key, fact in facts.items()}
        return set(facts)

    def _add_notes(
        self, sides: Sides, paths: Collection[str], known: dict[str, str] | None = None
    ) -> None:
        if paths:
            notes, unreadable = self.folder.read(paths, known or self._keys)
            sides.notes.update({note.id: note for note in notes})
            sides.unreadable.extend(unreadable)
            self._keys |= {note.path: note.id for note in notes}
            self._stamps |= {one.name: [] for one in unreadable if one.name in self._stamps}
