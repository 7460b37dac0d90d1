"""The store's contents as dicts and lists. The queries' own `matches` do the filtering."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from itertools import islice
from typing import Any

import numpy as np
from attrs import asdict, evolve

from mwe_core import Entry, Fact, Hit
from mwe_core.seams import FactQuery, JournalQuery, Keys, Vectors
from mwe_core.text import bm25, index_terms

_TIMES = {"at", "created", "verified", "valid_from", "valid_to"}


class JsonTransaction:
    def __init__(self, data: dict[str, Any]) -> None:
        self._facts = {row["id"]: Fact(**_typed(row)) for row in data.get("facts", ())}
        self._entries = [Entry(**_typed(row)) for row in data.get("entries", ())]
        self._keys: dict[str, list[int]] = data.get("keys", {})
        self._vectors: dict[str, list[float]] = data.get("vectors", {})
        self._records: dict[str, dict[str, Any]] = data.get("records", {})

    def as_data(self) -> dict[str, Any]:
        return {
            "facts": [asdict(fact) for fact in self._facts.values()],
            "entries": [asdict(entry) for entry in self._entries],
            "keys": self._keys,
            "vectors": self._vectors,
            "records": self._records,
        }

    def revision(self) -> int:
        return len(self._entries)

    def facts(self, query: FactQuery) -> list[Fact]:
        return self._matching(query)[: query.limit]

    def count(self, query: FactQuery) -> int:
        return len(self.facts(query))

    def locations(self, query: FactQuery) -> list[tuple[str, str, str]]:
        return [(fact.wiki, fact.page or "", fact.id) for fact in self.facts(query)]

    def add_facts(self, facts: Sequence[Fact]) -> None:
        self._facts.update((fact.id, fact) for fact in facts)

    update_facts = add_facts  # A dict keeps a replaced key in its place.

    def search(self, terms: Sequence[str], query: FactQuery, limit: int) -> list[Hit]:
        facts = self._matching(query)
        texts = list(enumerate(index_terms(fact.text) for fact in facts))
        postings = [
            [(at, len(own)) for at, own in texts for _ in range(own.count(term))] for term in terms
        ]
        return [Hit(facts[at], score) for at, score in bm25(postings, limit)]

    def add_keys(self, ids: Sequence[str], keys: Keys) -> None:
        for fact_id, row in zip(ids, keys.tolist(), strict=True):
            self._keys[fact_id] = sorted({*self._keys.get(fact_id, ()), *row})

    def buckets(self, keys: Keys, query: FactQuery, depth: int | None) -> Mapping[int, list[Fact]]:
        asked = set(keys.ravel().tolist())
        found: dict[int, list[Fact]] = {}
        for fact in self._matching(query):
            for key in asked.intersection(self._keys.get(fact.id, ())):
                found.setdefault(key, []).append(fact)
        return found

    def put_vectors(self, ids: Sequence[str], vectors: Vectors) -> None:
        self._vectors.update(zip(ids, vectors.tolist(), strict=True))

    def vectors(self, ids: Sequence[str]) -> Vectors:
        zeros = [0.0] * len(next(iter(self._vectors.values()), ()))
        rows = [self._vectors.get(fact_id, zeros) for fact_id in ids]
        return np.array(rows, np.float32).reshape(len(ids), len(zeros))

    def nearest(self, vectors: Vectors, query: FactQuery, limit: int) -> list[list[Hit]]:
        facts = [fact for fact in self._matching(query) if fact.id in self._vectors]
        if not facts:
            return [[] for _ in vectors]
        scores = vectors @ self.vectors([fact.id for fact in facts]).T
        return [
            [Hit(facts[at], float(row[at])) for at in row.argsort()[::-1][:limit]] for row in scores
        ]

    def clear_index(self) -> None:
        self._keys, self._vectors = {}, {}

    def add_entries(self, entries: Sequence[Entry]) -> None:
        self._entries += entries

    def journal(self, query: JournalQuery) -> list[Entry]:
        entries = self._entries[query.since : query.until]  # A revision is a count of entries.
        newest_first = (one for one in reversed(entries) if query.matches(one, self._facts))
        return list(islice(newest_first, query.limit))[::-1]

    def erase(self, ids: Collection[str]) -> None:
        for fact_id in ids:
            self._keys.pop(fact_id, None)
            self._vectors.pop(fact_id, None)
        for at, entry in enumerate(self._entries):
            if entry.fact_id in ids:
                self._entries[at] = evolve(entry, reason=None, before=None)
            elif entry.other_id in ids:
                self._entries[at] = evolve(entry, reason=None)

    def record(self, space: str, key: str) -> Any | None:
        return self._records.get(space, {}).get(key)

    def records(self, space: str) -> Mapping[str, Any]:
        return dict(self._records.get(space, {}))

    def put_record(self, space: str, key: str, value: Any | None) -> None:
        self._records.setdefault(space, {})[key] = value
        if value is None:
            del self._records[space][key]

    def _matching(self, query: FactQuery) -> list[Fact]:
        start = 0 if query.after is None else list(self._facts).index(query.after) + 1
        return list(filter(query.matches, islice(self._facts.values(), start, None)))


def _typed(row: dict[str, Any]) -> dict[str, Any]:
    """JSON has no times and no tuples."""
    times = {name: datetime.fromisoformat(row[name]) for name in _TIMES if row.get(name)}
    return row | times | {name: tuple(row[name]) for name in ("allow", "topics") if name in row}
