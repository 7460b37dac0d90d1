"""Knowing the notes of purged facts, by a digest of their ids, since an id may be a title."""

from collections.abc import Iterable
from hashlib import blake2b

from mwe_core.model.facts import Fact
from mwe_core.operations.actor import Actor
from mwe_core.seams import FactQuery, JournalQuery

_DIGEST = "purged:"


def digest(note_id: str | None) -> str | None:
    """All that a tombstone keeps of its external id. A digest is its own digest."""
    if note_id is None or note_id.startswith(_DIGEST):
        return note_id
    return _DIGEST + blake2b(note_id.encode(), digest_size=16).hexdigest()


class Purged:
    """Tombstones, by the ids that their notes may have."""

    def __init__(self, tombstones: Iterable[Fact], wiki: str | None = None) -> None:
        self.ids: set[str] = set()
        self._anywhere: set[str | None] = set()
        self._here: dict[str | None, str] = {}
        for fact in tombstones:
            self.ids.add(fact.id)
            for name in {digest(fact.id), digest(fact.stable_id)}:
                self._anywhere.add(name)
                if fact.wiki == wiki:
                    self._here[name] = min(fact.id, self._here.get(name, fact.id))

    @classmethod
    def load(cls, actor: Actor, wiki: str) -> Purged:
        """Those of the wiki, and those of other wikis that the actor may read."""
        entries = actor.transaction.journal(JournalQuery(readers=None, actions=["purged"]))
        ids = {entry.fact_id for entry in entries if entry.fact_id}
        facts = actor.transaction.facts(FactQuery(readers=None, ids=ids)) if ids else []
        return cls(
            (one for one in facts if one.wiki == wiki or actor.principals & one.readers), wiki
        )

    def anywhere(self, note_id: str) -> bool:
        return bool(self._anywhere) and digest(note_id) in self._anywhere

    def here(self, note_id: str) -> str | None:
        """The id of the wiki's first tombstone that had this note."""
        return self._here.get(digest(note_id)) if self._here else None
