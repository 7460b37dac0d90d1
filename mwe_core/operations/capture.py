"""Capture, for one claim or a batch. The steps run from cheap to undo to costly to undo."""

from collections.abc import Callable, Mapping, Sequence

from attrs import evolve

from mwe_core.dedup.matcher import Matcher
from mwe_core.dedup.screening import Screening
from mwe_core.dedup.sieve import Finding
from mwe_core.model.errors import CaptureVetoed, MweError
from mwe_core.model.facts import Claim, Fact
from mwe_core.model.results import Captured, Similar, Skipped
from mwe_core.operations import index_record
from mwe_core.operations.actor import Actor
from mwe_core.operations.change import Change, changing, reading
from mwe_core.operations.drafting import Drafter, placed
from mwe_core.operations.engine import Engine
from mwe_core.operations.indexing import Indexed, index

Outcome = Captured | Skipped | MweError

_NOTHING_NEAR = Finding(None)


def capture(engine: Engine, user: str, claim: Claim, matcher: Matcher | None) -> Captured | Skipped:
    (outcome,) = capture_batch(engine, user, [claim], matcher)
    if isinstance(outcome, MweError):
        raise outcome
    return outcome


def capture_batch(
    engine: Engine,
    user: str,
    claims: Sequence[Claim],
    matcher: Matcher | None,
    also: Callable[[Change], None] | None = None,
) -> list[Outcome]:
    """An outcome for each claim. No `matcher` means no dedup; `also` joins the transaction."""
    # 1 and 2. Validate and locate.
    drafts: dict[int, Fact] = {}
    outcomes: dict[int, Outcome] = {}
    with reading(engine, user) as actor:
        build = index_record.read(actor.transaction)
        drafter = Drafter(engine, actor)
        for at, claim in enumerate(claims):
            try:
                drafts[at] = drafter.draft(claim)
            except MweError as refusal:
                outcomes[at] = refusal
    for at, fact in list(drafts.items()):
        try:
            if not claims[at].force:
                engine.registry.veto(fact)
        except CaptureVetoed as refusal:
            outcomes[at] = refusal
            del drafts[at]
    if drafts:
        facts = list(drafts.values())
        # 3. Embed, and work out the keys.
        indexed = index(engine, build, facts)
        results = commit_drafts(engine, actor, facts, indexed, matcher, also)
        outcomes.update(zip(drafts, results, strict=True))
    return [outcomes[at] for at in range(len(claims))]


def commit_drafts(
    engine: Engine,
    actor: Actor,
    facts: list[Fact],
    indexed: Indexed,
    matcher: Matcher | None,
    also: Callable[[Change], None] | None,
) -> list[Captured | Skipped]:
    if matcher and matcher.uses_vectors and indexed.vectors is not None:
        matcher.drop_memory()
        matcher.learn([fact.text for fact in facts], indexed.vectors)
    screening = Screening(facts, indexed.keys, matcher, actor.principals) if matcher else None
    while True:
        # 4. Dedup, outside the write lock since a curator may be slow.
        if screening and not screening.brief:
            with engine.store.reading() as transaction:
                screening.look(transaction)
            screening.judge()
        with changing(engine, actor.name) as change:
            if screening and screening.look(change.transaction):  # Some are not judged yet.
                if not screening.quick:
                    continue
                screening.judge()
            # 5. Insert. Leaving the block commits, then appends regions (6) and records them (7).
            change.take_over(actor)
            if also:
                also(change)
            return insert(engine, change, facts, indexed, screening.findings if screening else {})


def insert(
    engine: Engine,
    change: Change,
    facts: Sequence[Fact],
    indexed: Indexed | None,
    findings: Mapping[int, Finding],
) -> list[Captured | Skipped]:
    """New facts are added. Those from the buffer are rows already, and change their status."""
    is_promotion = facts[0].fresh
    if is_promotion:
        facts = [evolve(fact, status="active") for fact in facts]
    repeats = {at for at, finding in findings.items() if finding.repeats}
    kept = placed(engine, {at: fact for at, fact in enumerate(facts) if at not in repeats})
    if is_promotion:
        change.promote(list(kept.values()))
    rows = {fact.id: fact for fact in kept.values()} if repeats else {}
    if stored := {one.repeats.fact_id for one in findings.values() if one.repeats} - rows.keys():
        rows |= {fact.id: fact for fact in change.facts(ids=stored)}
    new: list[Fact] = []
    results: list[Captured | Skipped] = []
    for at, fact in enumerate(facts):
        match, similar = findings.get(at, _NOTHING_NEAR)
        if match:
            new.append(evolve(fact, status="skipped", superseded_by=match.fact_id))
            results.append(_skip(change, fact, rows[match.fact_id], match, similar))
        else:
            new.append(kept[at])
            results.append(Captured(fact.id, kept[at], similar))
            change.note("captured", fact.wiki, fact.id)
            for near in similar:
                change.note(
                    "similar", fact.wiki, fact.id, near.fact_id, near.reason, near.similarity
                )
    if is_promotion:
        change.promote([new[at] for at in repeats])
    else:
        change.add(new)
    if indexed:
        indexed.write(change.transaction, kept)
    return results


def _skip(
    change: Change, repeat: Fact, row: Fact, match: Similar, similar: tuple[Similar, ...]
) -> Skipped:
    change.note("skipped", repeat.wiki, repeat.id, row.id, match.reason, match.similarity)
    row = change.current(row)
    tagged = change.add_topics(row, repeat) if repeat.topics and row.status == "active" else row
    return Skipped(
        repeat.id,
        row.id,
        match.similarity,
        match.text,
        similar,
        matched_wiki=row.wiki,
        matched_page=row.page,
        added_topics=tagged.topics[len(row.topics) :],
    )
