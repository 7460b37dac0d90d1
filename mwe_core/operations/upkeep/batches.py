"""Reading a whole store in bounded memory."""

from collections.abc import Iterator

from attrs import evolve

from mwe_core.model.facts import Entry, Fact
from mwe_core.seams import FactQuery, JournalQuery, Transaction

_AT_ONCE = 10_000


def fact_batches(transaction: Transaction, query: FactQuery) -> Iterator[list[Fact]]:
    after = None
    while facts := transaction.facts(evolve(query, after=after, limit=_AT_ONCE)):
        yield facts
        after = facts[-1].id


def pages_holding(transaction: Transaction, query: FactQuery) -> set[str]:
    pages: set[str] = set()
    after = None
    while True:
        found = transaction.locations(evolve(query, after=after, limit=_AT_ONCE))
        pages.update(page for _, page, _ in found)
        if len(found) < _AT_ONCE:  # One more query would walk the rest of the store.
            return pages
        after = found[-1][2]


def all_entries(transaction: Transaction, query: JournalQuery) -> Iterator[Entry]:
    for since in range(0, transaction.revision(), _AT_ONCE):
        yield from transaction.journal(evolve(query, since=since, until=since + _AT_ONCE))
