"""Choosing the collection that a call means: the store, or a folder of notes."""

import os
from typing import Any

from mwe_core.model.errors import InvalidInput
from mwe_core.model.facts import PAGE_EDIT
from mwe_core.model.results import Consolidated, Resolved, ReviewPair
from mwe_core.notes.folder import NoteFolder
from mwe_core.notes.records import is_options
from mwe_core.operations.change import reading
from mwe_core.operations.engine import Engine
from mwe_core.operations.lookup import checked_limit
from mwe_core.operations.revise import restore
from mwe_core.operations.tending import consolidation
from mwe_core.operations.tending.collection import Collection
from mwe_core.operations.tending.noted import NotedFacts
from mwe_core.operations.tending.queue import open_pairs
from mwe_core.operations.tending.stored import StoredFacts

Folder = str | os.PathLike[str]


def collection(
    engine: Engine,
    user: str,
    notes: Folder | None,
    wiki: str | None = None,
    kind: str | None = None,
) -> Collection[Any]:
    if notes is None:
        if kind is not None:
            raise InvalidInput("--kind is for notes that name none. Give it with --notes.")
        return StoredFacts(engine, user, wiki)
    if wiki is not None:
        raise InvalidInput("A folder of notes has no wikis. Give --wiki or --notes, not both.")
    return NotedFacts(NoteFolder(notes), kind)


def consolidate(
    engine: Engine, user: str, notes: Folder | None, wiki: str | None, dry_run: bool, **options: Any
) -> Consolidated:
    """`options` are `kind`, `threshold`, `metric` and `curator`."""
    chosen = collection(engine, user, notes, wiki, options.get("kind"))
    threshold, curator, metric = map(options.get, ("threshold", "curator", "metric"))
    matcher = engine.matcher(threshold, curator, metric, merging=True)
    result = consolidation.consolidate(chosen, matcher, dry_run)
    if notes is not None and not (dry_run or result.skipped):
        NoteFolder(notes).remember("options", options)
    return result


def review(
    engine: Engine,
    user: str,
    notes: Folder | None,
    wiki: str | None,
    about: str | None,
    limit: int | None,
) -> list[ReviewPair]:
    limit = None if limit is None else checked_limit(limit)
    if notes is None:
        with reading(engine, user) as actor:
            return open_pairs(actor, wiki, about, limit)
    # Notes change behind our back, so their pairs are found afresh, as the last run found them.
    options = NoteFolder(notes).recall("options", is_options) or {}
    pairs = consolidate(engine, user, notes, wiki, True, **options).review
    return [pair for pair in pairs if about in (None, pair.a, pair.b)][:limit]


def resolve(
    engine: Engine, user: str, notes: Folder | None, a: str, b: str, decision: str
) -> Resolved:
    if decision not in consolidation.DECISIONS:
        raise InvalidInput(f"{decision!r} is not a decision. Use keep-both, merge or supersede.")
    settled = None if notes is not None else _settle_page_question(engine, user, a, b, decision)
    chosen = collection(engine, user, notes)
    return settled or consolidation.resolve(chosen, engine.matcher(), a, b, decision)


def _settle_page_question(
    engine: Engine, user: str, a: str, b: str, decision: str
) -> Resolved | None:
    """For upkeep's two questions, a missing region and a held edit. None if more is to be done."""
    with reading(engine, user) as actor:
        one, other = actor.find(a), actor.find(b)
    facts = StoredFacts(engine, user)
    if one.id == other.id and decision == "keep-both":
        facts.keep_both(one, one)
        return Resolved(decision, (one.id,), None)
    held, fact = (one, other) if one.decay_reason == PAGE_EDIT else (other, one)
    if held.decay_reason != PAGE_EDIT or held.id == fact.id:
        return None
    if decision == "merge" or (decision == "supersede" and held is one):
        facts.keep_both(fact, held)  # It stays a skipped text, which `restore` still takes.
        return Resolved(decision, (fact.id,), held.id)
    restore(engine, user, held.id)
    return None if fact.status == "active" else Resolved(decision, (held.id,), None)
