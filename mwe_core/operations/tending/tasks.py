"""Choosing the collection that a call means: the store, or a folder of notes."""

import os
from typing import Any

from mwe_core.model.errors import InvalidInput
from mwe_core.model.results import Consolidated, ReviewPair
from mwe_core.notes.folder import NoteFolder
from mwe_core.operations.change import reading
from mwe_core.operations.engine import Engine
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


def review(engine: Engine, user: str, notes: Folder | None, wiki: str | None) -> list[ReviewPair]:
    if notes is None:
        with reading(engine, user) as actor:
            return open_pairs(actor, wiki)
    # Notes change behind our back, so their pairs are found afresh, as the last run found them.
    options = NoteFolder(notes).recall("options") or {}
    return list(consolidate(engine, user, notes, wiki, True, **options).review)
