"""The store seam: facts, their indexes, the journal and small named records."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from typing import TYPE_CHECKING, Any, Protocol

from attrs import frozen

from mwe_core.model.facts import Entry, Fact
from mwe_core.model.results import Hit

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

type Keys = NDArray[np.uint64]
type Vectors = NDArray[np.float32]


@frozen(kw_only=True)
class FactQuery:
    """The facts that meet every condition that is not None."""

    readers: Collection[str] | None
    """One of these principals is a reader. It has no default, so that none is left out by
    mistake: None is for the engine's own bookkeeping."""
    ids: Collection[str] | None = None
    id_ending: str | None = None
    statuses: Collection[str] | None = None
    wiki: str | None = None
    page: str | None = None
    owner: str | None = None
    kind: str | None = None
    topic: str | None = None
    started_by: datetime | None = None
    """`valid_from` is at or before this."""
    unended_at: datetime | None = None
    """`valid_to` is None or after this."""
    after: str | None = None
    """Added later than the fact with this id."""
    limit: int | None = None
    """Only this many, the oldest. `search`, `buckets` and `nearest` ignore it."""

    def matches(self, fact: Fact) -> bool:
        """Whether a fact meets every condition but `after` and `limit`, which are about order."""
        return (
            (self.readers is None or not fact.readers.isdisjoint(self.readers))
            and (self.ids is None or fact.id in self.ids)
            and fact.id.endswith(self.id_ending or "")
            and (self.statuses is None or fact.status in self.statuses)
            and self.wiki in (None, fact.wiki)
            and self.page in (None, fact.page)
            and self.owner in (None, fact.owner)
            and self.kind in (None, fact.kind)
            and self.topic in (None, *fact.topics)
            and (self.started_by is None or fact.valid_from <= self.started_by)
            and (self.unended_at is None or not fact.has_ended(self.unended_at))
        )


@frozen(kw_only=True)
class JournalQuery:
    """The entries that meet every condition that is not None."""

    readers: Collection[str] | None
    """Every fact that the entry names has one of these principals as a reader."""
    wikis: Collection[str] | None = None
    """An entry that names no fact is of one of these wikis."""
    about: Collection[str] | None = None
    """`fact_id` or `other_id` is one of these."""
    actions: Collection[str] | None = None
    since: int | None = None
    """Added after `revision()` gave this."""
    until: int | None = None
    """There already when `revision()` gave this."""
    limit: int | None = None
    """Only this many, the newest."""

    def matches(self, entry: Entry, facts: Mapping[str, Fact]) -> bool:
        """Whether an entry meets every condition but those about order, given the facts by id."""
        named = [fact_id for fact_id in (entry.fact_id, entry.other_id) if fact_id]
        readable = FactQuery(readers=self.readers).matches
        return (
            all(readable(facts[fact_id]) for fact_id in named)
            and (self.wikis is None or entry.fact_id is not None or entry.wiki in self.wikis)
            and (self.about is None or any(fact_id in self.about for fact_id in named))
            and (self.actions is None or entry.action in self.actions)
        )


class Transaction(Protocol):
    """One consistent view of the store. Results come oldest first."""

    def revision(self) -> int:
        """A number that grows with every journal entry."""

    def facts(self, query: FactQuery) -> list[Fact]: ...

    def count(self, query: FactQuery) -> int: ...

    def locations(self, query: FactQuery) -> list[tuple[str, str, str]]:
        """The wiki, page and id of each fact, for callers that need no more of a great many."""

    def add_facts(self, facts: Sequence[Fact]) -> None: ...

    def update_facts(self, facts: Sequence[Fact]) -> None: ...

    def search(self, terms: Sequence[str], query: FactQuery, limit: int) -> list[Hit]:
        """The best facts whose `index_terms` hold any of the terms, best first.

        Neither rank nor score may depend on a fact outside the query: use `mwe_core.text.bm25`.
        A forgotten or skipped fact need not be found.
        """

    def add_keys(self, ids: Sequence[str], keys: Keys) -> None:
        """File each fact under its row of keys. Filing it twice under one key is harmless."""

    def buckets(self, keys: Keys, query: FactQuery, depth: int | None) -> Mapping[int, list[Fact]]:
        """For each key that any fact is filed under, those that meet the query, if any.

        Only the `depth` newest of a bucket need be looked at. Keys are evenly spread and every
        candidate is checked, so a store may keep fewer than their 64 bits.
        """

    def put_vectors(self, ids: Sequence[str], vectors: Vectors) -> None:
        """Set each fact's vector, which has length 1. All have as many dimensions, until the
        index is cleared."""

    def vectors(self, ids: Sequence[str]) -> Vectors:
        """The vectors of these facts, in order. One that has none gets zeros, and there are no
        columns if the store holds no vector at all."""

    def nearest(self, vectors: Vectors, query: FactQuery, limit: int) -> list[list[Hit]]:
        """For each vector, the facts with the highest dot product, best first.

        The query applies before the limit does. An approximate index may miss 1 in 20 of them.
        """

    def clear_index(self) -> None:
        """Drop all keys and vectors."""

    def add_entries(self, entries: Sequence[Entry]) -> None: ...

    def journal(self, query: JournalQuery) -> list[Entry]: ...

    def erase(self, ids: Collection[str]) -> None:
        """Drop these facts' keys and vectors, the `reason` of every entry that names one, and
        the `before` of their own entries."""

    def record(self, space: str, key: str) -> Any | None:
        """The JSON value kept under a key."""

    def records(self, space: str) -> Mapping[str, Any]: ...

    def put_record(self, space: str, key: str, value: Any | None) -> None:
        """Keep a JSON value under a key. None removes it."""


class Store(Protocol):
    """Safe to share between threads. Its failures are raised as `StoreError`.

    It may also have `check()`, which lists faults for the doctor and which `scrub` should mend,
    and `backup(path)`, which copies it to a file that the `sqlite` store can open.

    It counts as shared with other homes, so that a home renders only what its own users may read.
    One that no other home can open may say so with `shared = False`.
    """

    def reading(self) -> AbstractContextManager[Transaction]:
        """A snapshot that waits for no writer and creates nothing."""

    def writing(self) -> AbstractContextManager[Transaction]:
        """The only writer, in any process. Durable on leaving; undone by an exception."""

    def sole_pass(self) -> AbstractContextManager[bool]:
        """Try, without waiting, for the lock that consolidation and sync share. Gives whether it
        was had. Transactions go on meanwhile, and a holder that dies lets go of it."""

    def scrub(self) -> Sequence[str]:
        """Wipe what was erased from indexes, logs and free space. Say what is out of reach."""

    def close(self) -> None: ...
