"""The store seam's `Transaction`, on any `Link`."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import orjson

from mwe_core import Entry, Fact, Hit
from mwe_core.seams import FactQuery, JournalQuery, Keys, Vectors
from mwe_core.text import bm25
from mwe_sql import rows, schema, statements
from mwe_sql.database import Builder, Link
from mwe_sql.filters import Shape, parameters_of
from mwe_sql.vector_index import VectorIndex

if TYPE_CHECKING:
    from mwe_sql.buckets import Buckets


class Indexes:
    """One for each store, since each keeps a copy in memory between transactions."""

    def __init__(self, vectors: VectorIndex) -> None:
        self.vectors = vectors

    @cached_property
    def buckets(self) -> Buckets:
        from mwe_sql.buckets import Buckets  # It needs NumPy, which a search should not wait for.

        return Buckets()

    def release(self) -> None:
        self.vectors.release()
        vars(self).pop("buckets", None)


class SqlTransaction:
    def __init__(self, link: Link, indexes: Indexes) -> None:
        self._link = link
        self._indexes = indexes
        self._pack = link.flavour.pack
        self._seqs: dict[str, int] = {}

    def revision(self) -> int:
        return self._link.last_seq(schema.journal)

    def facts(self, query: FactQuery) -> list[Fact]:
        return [rows.fact_from(row) for row in self._select(statements.select_facts, query)]

    def count(self, query: FactQuery) -> int:
        return sum(count for (count,) in self._select(statements.count_facts, query))

    def locations(self, query: FactQuery) -> list[tuple[str, str, str]]:
        found = self._select(statements.select_facts, query, ("wiki", "page", "reversed_id"))
        return [(wiki, page, reversed_id[::-1]) for wiki, page, reversed_id in found]

    def add_facts(self, facts: Sequence[Fact]) -> None:
        seqs = self._link.new_seqs(schema.facts, len(facts))
        self._seqs.update(zip([fact.id for fact in facts], seqs, strict=True))
        self._link.insert(schema.facts, list(map(rows.fact_row, facts, seqs, strict=True)))
        self._link.flavour.facts_added(self._link, seqs)
        self._add_audiences(facts)

    def update_facts(self, facts: Sequence[Fact]) -> None:
        seqs = self._seqs_of([fact.id for fact in facts])
        changed = [(*row[1:], row[0]) for row in map(rows.fact_row, facts, seqs, strict=True)]
        update = partial(self._link.run_each, statements.update_fact, rows=changed)
        self._link.flavour.update_facts(self._link, {row[-1]: row[-2] for row in changed}, update)
        self._indexes.vectors.facts_changed(self._link, seqs)
        self._add_audiences(facts)

    def search(self, terms: Sequence[str], query: FactQuery, limit: int) -> list[Hit]:
        flavour = self._link.flavour
        best = bm25(flavour.postings(self._link, terms, parameters_of(flavour, query)), limit)
        return self._hits([best])[0]

    def add_keys(self, ids: Sequence[str], keys: Keys) -> None:
        if ids:
            self._indexes.buckets.add(self._link, self._seqs_of(ids), keys)

    def buckets(self, keys: Keys, query: FactQuery, depth: int | None) -> Mapping[int, list[Fact]]:
        found = self._indexes.buckets.find(
            self._link, keys, depth or 0, self._link.last_seq(schema.facts)
        )
        if not found:
            return {}
        facts = self._by_seq(set().union(*found.values()), query)
        return {key: [facts[seq] for seq in seqs if seq in facts] for key, seqs in found.items()}

    def put_vectors(self, ids: Sequence[str], vectors: Vectors) -> None:
        if ids:
            self._indexes.vectors.put(self._link, self._seqs_of(ids), vectors)

    def vectors(self, ids: Sequence[str]) -> Vectors:
        return self._indexes.vectors.of(self._link, ids)

    def nearest(self, vectors: Vectors, query: FactQuery, limit: int) -> list[list[Hit]]:
        if limit < 1:
            return [[] for _ in vectors]
        queries = vectors.astype("float32", copy=False)  # Or NumPy would widen the whole matrix.
        return self._hits(self._indexes.vectors.nearest(self._link, queries, query, limit))

    def clear_index(self) -> None:
        self._indexes.buckets.clear(self._link)
        self._indexes.vectors.clear(self._link)

    def add_entries(self, entries: Sequence[Entry]) -> None:
        named = {fact_id for entry in entries for fact_id in (entry.fact_id, entry.other_id)}
        self._seqs_of([fact_id for fact_id in named if fact_id])
        numbered = zip(self._link.new_seqs(schema.journal, len(entries)), entries, strict=True)
        added = [rows.entry_row(entry, seq, self._seqs) for seq, entry in numbered]
        self._link.insert(schema.journal, added)

    def journal(self, query: JournalQuery) -> list[Entry]:
        newest_first = self._select(statements.select_entries, query)
        return [rows.entry_from(row) for row in reversed(newest_first)]

    def erase(self, ids: Collection[str]) -> None:
        seqs = self._seqs_of(ids)
        self._indexes.buckets.remove(self._link, seqs)
        self._indexes.vectors.remove(self._link, seqs)
        for build in (statements.erase_reasons, statements.erase_befores):
            self._link.run(build, seqs=self._pack(seqs))

    def record(self, space: str, key: str) -> Any | None:
        found = self._link.run(statements.select_record, space=space, key=key)
        return orjson.loads(found[0][1]) if found else None

    def records(self, space: str) -> Mapping[str, Any]:
        found = self._link.run(statements.select_records, space=space)
        return {key: orjson.loads(value) for key, value in sorted(found)}

    def put_record(self, space: str, key: str, value: Any | None) -> None:
        self._link.run(statements.delete_record, space=space, key=key)
        if value is not None:
            self._link.insert(schema.records, [(space, key, orjson.dumps(value).decode())])

    def _select(
        self, build: Builder, query: FactQuery | JournalQuery, *shape: Shape, **more: Any
    ) -> list[Any]:
        parameters = parameters_of(self._link.flavour, query)
        return self._link.run(build, tuple(parameters), *shape, **parameters, **more)

    def _by_seq(self, seqs: Iterable[int], query: FactQuery) -> dict[int, Fact]:
        found = self._select(statements.facts_by_seq, query, seqs=self._pack(list(seqs)))
        return {row[0]: rows.fact_from(row) for row in found}

    def _hits(self, rankings: Sequence[Sequence[tuple[int, float]]]) -> list[list[Hit]]:
        seqs = {seq for ranking in rankings for seq, _ in ranking}
        facts = self._by_seq(seqs, FactQuery(readers=None)) if seqs else {}
        return [[Hit(facts[seq], score) for seq, score in ranking] for ranking in rankings]

    def _seqs_of(self, ids: Collection[str]) -> list[int]:
        unknown = [fact_id for fact_id in ids if fact_id not in self._seqs]
        if unknown:
            query = FactQuery(readers=None, ids=unknown)
            for reversed_id, seq in self._select(
                statements.select_facts, query, ("reversed_id", "seq")
            ):
                self._seqs[reversed_id[::-1]] = seq
        return [self._seqs[fact_id] for fact_id in ids]

    def _add_audiences(self, facts: Sequence[Fact]) -> None:
        members = [
            (principal, rows.audience_of(owner, sender, allow))
            for owner, sender, allow in {(fact.owner, fact.sender, fact.allow) for fact in facts}
            for principal in {owner, sender, *allow}
        ]
        self._link.run_each(statements.insert_new, schema.audiences, rows=members)
