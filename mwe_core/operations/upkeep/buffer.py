"""Claims that wait in the buffer, and their promotion through the same dedup and supersede."""

from collections.abc import Iterator, Mapping
from itertools import groupby, islice

from attrs import evolve

from mwe_core.model.errors import InvalidInput, PreviousFactNotFound
from mwe_core.model.facts import Claim, Fact
from mwe_core.model.names import name_of
from mwe_core.model.results import Captured, Skipped, Staged, Superseded
from mwe_core.operations import index_record
from mwe_core.operations.capture import capture, commit_drafts, insert
from mwe_core.operations.change import Change, changing, reading
from mwe_core.operations.drafting import Drafter
from mwe_core.operations.engine import Engine
from mwe_core.operations.importing import BATCH_ROWS
from mwe_core.operations.indexing import index
from mwe_core.operations.revise import inherit, supersede
from mwe_core.operations.upkeep import bookmarks
from mwe_core.operations.upkeep.household import Household
from mwe_core.seams import FactQuery, JournalQuery


class _Changed(Exception):
    """A claim was forgotten or promoted by someone else while it was being judged."""


def ingest(
    engine: Engine, user: str, claim: Claim, container: bool, supersedes: str | None
) -> Captured | Skipped | Superseded | Staged:
    with reading(engine, user) as actor:
        old = None if supersedes is None else actor.find(supersedes, PreviousFactNotFound)
        if old:
            actor.require_write(old)
        inherited = inherit(actor, old, claim) if old else claim
        fact = evolve(Drafter(engine, actor).draft(inherited), status="staged")
        if old:
            actor.require_no_wider(old, fact.allow)
    if container:
        if old and old.status == "active":
            return supersede(engine, user, old.id, claim, None)
        return capture(engine, user, inherited, engine.matcher())
    if not claim.force:
        engine.registry.veto(fact)
    with changing(engine, user) as change:
        change.add([fact])
        change.note("staged", fact.wiki, fact.id, old.id if old else None)
    return Staged(fact.id, fact)


def promote(engine: Engine, household: Household) -> list[Captured | Skipped]:
    """In the order of arrival, each claim as its own sender."""
    path = engine.home / ".mwe" / "promoted.json"
    last, senders = bookmarks.recall(path), household.readers and sorted(household.readers)
    results: list[Captured | Skipped] = []
    while True:
        with engine.store.reading() as transaction:
            # The journal says which facts may be staged, which spares a scan of them all.
            since = last.get("mark") if last.get("senders") == senders else None
            news = bookmarks.entries_since(transaction, since)
            mark = bookmarks.bookmark(transaction)
            ids = None if news is None else bookmarks.named_by(news)
            waiting = FactQuery(readers=household.readers, ids=ids, statuses=["staged"])
            staged = list(filter(household.sent, transaction.facts(waiting)))
            query = JournalQuery(
                readers=None, about=[fact.id for fact in staged], actions=["staged"]
            )
            hints = {entry.fact_id: entry.other_id for entry in transaction.journal(query)}
        try:
            for batch in _batches(staged, hints):
                sender, hint = name_of(batch[0].sender), hints.get(batch[0].id)
                results += _promote(engine, sender, batch, hint)
        except _Changed:
            continue
        bookmarks.remember(path, {"mark": mark, "senders": senders}, last)
        return results


def _batches(staged: list[Fact], hints: Mapping[str | None, str | None]) -> Iterator[list[Fact]]:
    """A hinted claim goes alone, and the others in runs of one sender."""
    for _, run in groupby(staged, lambda fact: (fact.sender, hints.get(fact.id) and fact.id)):
        while batch := list(islice(run, BATCH_ROWS)):
            yield batch


def _promote(
    engine: Engine, sender: str, staged: list[Fact], hint: str | None
) -> list[Captured | Skipped]:
    def require_unchanged(change: Change) -> None:
        if change.facts(ids=[fact.id for fact in staged]) != staged:
            raise _Changed

    with reading(engine, sender) as actor:
        build = index_record.read(actor.transaction)
        olds = actor.facts(ids=[hint], statuses=["active"]) if hint else []
    facts = [_with_usable_page(engine, fact) for fact in staged]
    indexed = index(engine, build, facts)
    if not (olds and actor.may_change(olds[0])):
        # With its target gone, a hinted claim is kept like any other.
        matcher = engine.matcher()
        return commit_drafts(engine, actor, facts, indexed, matcher, require_unchanged)
    with changing(engine, sender) as change:
        require_unchanged(change)
        if change.facts(ids=[hint]) != olds:
            raise _Changed
        change.now = max(facts[0].created, olds[0].created)  # When the correction was made.
        results = insert(engine, change, facts, indexed, {})
        change.supersede(olds[0], facts[0].id)
        return results


def _with_usable_page(engine: Engine, fact: Fact) -> Fact:
    try:
        return evolve(fact, page=fact.page and engine.tree.locator(fact.wiki).locate(fact.page))
    except InvalidInput:  # A page of another case has appeared since.
        return evolve(fact, page=None)
