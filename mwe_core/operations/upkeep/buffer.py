"""Claims that wait in the buffer, and their promotion through the same dedup and supersede."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, islice
from typing import Any

from attrs import evolve

from mwe_core.dedup.screening import Screening
from mwe_core.dedup.sieve import Finding
from mwe_core.model.errors import PreviousFactNotFound
from mwe_core.model.facts import Claim, Fact
from mwe_core.model.names import name_of
from mwe_core.model.results import Captured, Skipped, Staged, Superseded
from mwe_core.operations import index_record, repeats
from mwe_core.operations.actor import Actor
from mwe_core.operations.capture import capture, commit_drafts, insert
from mwe_core.operations.change import Change, changing, reading
from mwe_core.operations.drafting import Drafter, with_usable_page
from mwe_core.operations.engine import Engine
from mwe_core.operations.importing import BATCH_ROWS
from mwe_core.operations.indexing import index
from mwe_core.operations.rekeying import changing_readers
from mwe_core.operations.revise import draft_correction, inherit, supersede
from mwe_core.operations.upkeep import bookmarks
from mwe_core.operations.upkeep.hints import target_of
from mwe_core.operations.upkeep.household import Household
from mwe_core.operations.upkeep.late_repeats import Retired, repeats_of_retired, retired_since
from mwe_core.seams import FactQuery, JournalQuery

_RIVAL = "it was to correct a fact that has changed since"


class _Changed(Exception):
    """A claim changed while it was being judged."""


def ingest(
    engine: Engine, user: str, claim: Claim, container: bool, supersedes: str | None
) -> Captured | Skipped | Superseded | Staged:
    with reading(engine, user) as actor:
        old = None if supersedes is None else actor.find(supersedes, PreviousFactNotFound)
        if old:
            actor.require_write(old)
            fact, inherited = (
                draft_correction(engine, actor, old, claim),
                inherit(actor, old, claim),
            )
        else:
            fact, inherited = Drafter(engine, actor).draft(claim), claim
        fact = evolve(fact, status="staged")
        household = Household(engine, actor.transaction, user) if container and old else None
    if not claim.force and (old or not container):
        engine.registry.veto(fact)
    if old and household:
        if old.fresh:  # Or the claim that it corrects would become a fact after it.
            promote(engine, household)
        with reading(engine, user) as actor:
            target = target_of(actor, old.id, fact)
        if target and target.is_sure:
            return supersede(engine, user, target.fact.id, claim, None)
    if container:
        return capture(engine, user, inherited, engine.matcher())
    with changing(engine, user) as change:
        change.take_over(actor)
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
            ids = {fact.id for fact in staged}
            query = JournalQuery(readers=None, about=ids, actions=["staged", "restored"])
            entries = transaction.journal(query)
            hints = {one.fact_id: one.other_id for one in entries if one.action == "staged"}
            # To restore a claim is to say it again.
            said = {one.fact_id: one.at for one in entries}
            claims = {one.id: evolve(one, created=said.get(one.id, one.created)) for one in staged}
            retired = retired_since(transaction, list(claims.values()), news)
        try:
            for batch in _batches(staged, hints):
                as_said = [claims[fact.id] for fact in batch]
                results += _promote(engine, batch, as_said, hints.get(batch[0].id), retired)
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
    engine: Engine,
    staged: list[Fact],
    as_said: list[Fact],
    hint: str | None,
    retired: Sequence[Retired],
) -> list[Captured | Skipped]:
    """`as_said` are the same claims, dated when they entered the buffer."""
    sender = name_of(staged[0].sender)
    facts = [with_usable_page(engine, fact) for fact in staged]

    def require_unchanged(change: Change) -> None:
        ids = {fact.id for fact in facts}
        if change.facts(ids=ids) != [fact for fact in staged if fact.id in ids]:
            raise _Changed

    with reading(engine, sender) as actor:
        build = index_record.read(actor.transaction)
        target = target_of(actor, hint, as_said[0]) if hint else None
        has_left = [fact for fact in facts if actor.has_left(fact) and len(fact.readers) > 1]
        retired = [one for one in retired if has_left or actor.reads(actor.principal, one.fact)]
    results: list[Captured | Skipped] = []
    findings = {} if hint else repeats_of_retired(engine.matcher(), retired, as_said)
    if has_left and not hint:
        _keep_repeats_private(engine, sender, has_left, build)
    if findings:
        with reading(engine, sender) as actor:
            stranded = [at for at, one in findings.items() if not _can_follow(actor, one)]
        _make_private(engine, sender, [facts[at] for at in stranded])
        findings = {at: one for at, one in findings.items() if at not in stranded}
    if findings:
        with changing(engine, sender) as change:
            require_unchanged(change)
            late = [facts[at] for at in findings]
            results = insert(engine, change, late, None, dict(enumerate(findings.values())))
        if not (facts := [fact for at, fact in enumerate(facts) if at not in findings]):
            return results
    indexed = index(engine, build, facts)
    if not (target and target.is_sure):

        def also(change: Change) -> None:
            require_unchanged(change)
            if target:
                change.note("similar", facts[0].wiki, facts[0].id, target.fact.id, _RIVAL, 0.0)

        return results + commit_drafts(engine, actor, facts, indexed, engine.matcher(), also)
    with changing_readers(engine, sender) as change:
        require_unchanged(change)
        if target_of(change, hint or "", as_said[0]) != target:
            raise _Changed
        change.now = max(facts[0].created, target.fact.created)  # When the correction was made.
        results = insert(engine, change, facts, indexed, {})
        change.supersede(target.fact, facts[0].id)
        if target.has_new_topics:
            change.add_topics(facts[0], target.fact)
        repeats.follow_correction(engine, change, target.fact, facts[0])
        return results


def _keep_repeats_private(
    engine: Engine, sender: str, claims: list[Fact], build: Mapping[str, Any] | None
) -> None:
    """For a sender who has left the wiki, and so cannot be skipped for a fact that it has."""
    audience = {reader for claim in claims for reader in claim.readers}
    keys = index(engine, build, claims).keys
    screening = Screening(claims, keys, engine.matcher(), audience)
    with engine.store.reading() as transaction:
        screening.look(transaction)
    screening.judge()
    _make_private(engine, sender, [claims[at] for at, one in screening.findings.items() if one[0]])


def _can_follow(actor: Actor, finding: Finding) -> bool:
    """Whether the user reads the fact that a claim repeats, and its correction if it has one."""
    found = actor.facts(ids=[finding.repeats.fact_id]) if finding.repeats else []
    return any(not one.superseded_by or actor.facts(ids=[one.superseded_by]) for one in found)


def _make_private(engine: Engine, sender: str, claims: Sequence[Fact]) -> None:
    """Leave these claims to their sender alone, and have the buffer read again."""
    if claims := [claim for claim in claims if len(claim.readers) > 1]:
        with changing(engine, sender) as change:
            for claim in change.facts(ids=[claim.id for claim in claims], statuses=["staged"]):
                change.update(claim, "shared", {"owner": claim.sender, "allow": ()})
                change.restricted.add(claim.id)
        raise _Changed
