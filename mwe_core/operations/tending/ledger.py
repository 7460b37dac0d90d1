"""What a home knows from its last sync of one wiki with one folder, and so what has changed since.

It is the home's and not the store's, since two machines on one store have a clone each. A key is
the id of a note.
"""

from collections.abc import Collection
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

from mwe_core.home import files
from mwe_core.model.facts import Fact
from mwe_core.model.names import Wiki
from mwe_core.model.results import Problem
from mwe_core.notes.folder import NoteFolder
from mwe_core.notes.note import Note
from mwe_core.operations.actor import Actor
from mwe_core.operations.tending.intake import facts_by_key
from mwe_core.operations.tending.versions import Mark
from mwe_core.operations.upkeep import bookmarks


class Sides(NamedTuple):
    facts: dict[str, Fact]
    notes: dict[str, Note]
    unreadable: list[Problem]


class Ledger:
    def __init__(self, home: Path, actor: Actor, wiki: Wiki, folder: NoteFolder) -> None:
        name = blake2b(bytes(folder.root), digest_size=8).hexdigest()
        self._path = home / ".mwe" / "syncs" / f"{wiki.name}.{name}.json"
        self._wiki, self._folder = wiki.name, folder
        last = bookmarks.recall(self._path)
        if not bookmarks.is_of(actor.transaction, last.get("mark")):
            last = {}
        # Which facts go out, and which may be changed, depends on these.
        self._view = [wiki.owner, sorted(wiki.shared_with), sorted(actor.principals)]
        self._since = last["mark"] if last.get("view") == self._view else None
        self.mark = bookmarks.bookmark(actor.transaction)
        self._has_news = self.mark != self._since
        self._stamps: dict[str, files.Stamp] = last.get("stamps", {})
        self._keys: dict[str, str] = last.get("keys", {})  # By path.
        self._fact_ids: dict[str, str] = last.get("facts", {})
        self._bases: dict[str, list[Any]] = last.get("bases", {})  # A path, then a mark.
        self.unsettled: set[str] = set(last.get("unsettled", ()))
        """Keys that the next sync weighs again, whatever changes."""
        self.withheld: set[str] = set(last.get("withheld", ()))

    def changes(self, actor: Actor) -> Sides:
        """Both sides of every key that may have changed on either, and of its successors."""
        entries = bookmarks.entries_since(actor.transaction, self._since)
        before, self._stamps = self._stamps, self._folder.stamps()
        paths = bookmarks.changed_files(before, self._stamps)
        self._has_news |= bool(paths)
        keys = self.unsettled | {self._keys[path] for path in paths if path in self._keys}
        for path in paths - self._stamps.keys():
            self._keys.pop(path, None)
        sides = Sides({}, {}, [])
        self._add_facts(sides, actor, None if entries is None else bookmarks.named_by(entries))
        self._add_notes(sides, self._stamps if entries is None else paths & self._stamps.keys())
        self._follow(sides, actor, keys)
        self.unsettled = {*sides.facts, *sides.notes}
        self.withheld -= self.unsettled
        return sides

    def base(self, key: str) -> Mark | None:
        """Of the version that both sides had."""
        return self._bases[key][1:] if key in self._bases else None

    def path(self, key: str) -> str | None:
        """Where its note was, unless another's is there now."""
        path = self._bases[key][0] if key in self._bases else None
        return path if path and self._keys.get(path, key) == key else None

    def know(self, key: str, fact: Fact) -> None:
        self._fact_ids[key] = fact.id

    def agree(self, key: str, path: str, mark: Mark) -> None:
        self._has_news |= self._bases.get(key) != [path, *mark]
        self._bases[key] = [path, *mark]

    def wrote(self, key: str, path: str) -> None:
        self._has_news, self._keys[path] = True, key
        with suppress(OSError):
            self._stamps[path] = files.stamp(f"{self._folder.root}/{path}")

    def save(self) -> None:
        if self._has_news:
            state = {
                "mark": self.mark,
                "view": self._view,
                "stamps": self._stamps,
                "keys": self._keys,
                "facts": self._fact_ids,
                "bases": self._bases,
                "unsettled": list(self.unsettled),
                "withheld": list(self.withheld),
            }
            bookmarks.remember(self._path, state, {})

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
        facts = facts_by_key(actor, self._wiki, ids, self._fact_ids)
        sides.facts.update(facts)
        self._fact_ids |= {key: fact.id for key, fact in facts.items()}
        return set(facts)

    def _add_notes(
        self, sides: Sides, paths: Collection[str], known: dict[str, str] | None = None
    ) -> None:
        if paths:
            notes, unreadable = self._folder.read(paths, known or self._keys)
            sides.notes.update({note.id: note for note in notes})
            sides.unreadable.extend(unreadable)
            self._keys |= {note.path: note.id for note in notes}
            self._stamps |= {one.name: [] for one in unreadable if one.name in self._stamps}
