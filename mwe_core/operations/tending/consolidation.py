"""One control flow for the store and for a folder: consolidate, undo and resolve."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from mwe_core.dedup.candidates import thin_out
from mwe_core.dedup.keys import scoped_keys
from mwe_core.dedup.matcher import Matcher, key_scheme
from mwe_core.dedup.sieve import Sieve, Textual
from mwe_core.dedup.survivors import precedence_of, why_it_won
from mwe_core.model.errors import InvalidInput, WikiError
from mwe_core.model.facts import new_id
from mwe_core.model.results import Consolidated, Merge, Resolved, ReviewPair, Undone
from mwe_core.operations.bulk import collector_paused
from mwe_core.operations.tending.collection import BUSY, Collection, chosen_run
from mwe_core.seams.registry import blame

_WAIT_SECONDS = 5
DECISIONS = ("keep-both", "merge", "supersede")

# Thousands of copies that may not merge, as after an undo, must not each meet all the others.
_CANONICAL_DEPTH = 256


def consolidate(collection: Collection[Any], matcher: Matcher, dry_run: bool) -> Consolidated:
    with nullcontext(True) if dry_run else collection.sole_pass() as ours, collector_paused():
        if not ours:
            return Consolidated(skipped=BUSY)
        items = collection.load()
        merges, review = _plan(collection, items, matcher)
        run_id = new_id()
        made = merges if dry_run else collection.apply(run_id, merges, review)
    return Consolidated(
        run_id=run_id if made and not dry_run else None,
        superseded=tuple(made),
        review=tuple(review),
        dry_run=dry_run,
        compared=len(items),
        passed_over=dict(collection.tally.passed_over),
        problems=tuple(collection.tally.problems),
        mended=tuple(collection.tally.mended),
    )


def _plan[Item: Textual](
    collection: Collection[Item], items: list[Item], matcher: Matcher
) -> tuple[list[Merge], list[ReviewPair]]:
    """Best first, each item yields to a survivor that it matches or becomes one itself.

    So the order of input does not matter, no chain forms, and a second run finds nothing.
    """
    if not items:
        return [], []
    items = _best_first(collection, items, matcher)
    scheme = collection.lend_index(matcher) or key_scheme(matcher.metric)
    texts = [item.text for item in items]
    keys = scoped_keys(texts, list(map(collection.scope, items)), matcher.metric, scheme)
    thin_out(texts, keys, matcher)
    findings = Sieve(matcher, collection, _CANONICAL_DEPTH).run(items, keys, {}, (), {})
    by_id = {item.id: item for item in items} if findings else {}
    merges, review = [], []
    for at, (match, similar) in findings.items():
        item = items[at]
        if match:
            why = why_it_won(collection.standing(by_id[match.fact_id]), collection.standing(item))
            merges.append(
                Merge(item.id, match.fact_id, match.similarity, why, item.text, match.text)
            )
        for near in () if match else similar:
            old, new = sorted((item, by_id[near.fact_id]), key=collection.age)
            reason = near.reason if new is item else matcher.reversed_reason(item.text, near)
            review.append(ReviewPair(old.id, new.id, near.similarity, reason, old.text, new.text))
    return merges, review


def undo(collection: Collection[Any], run: str) -> Undone:
    run_id = chosen_run(collection.runs(), run).id
    with _alone(collection):
        return collection.undo(run_id)


def resolve(
    collection: Collection[Any], matcher: Matcher, a: str, b: str, decision: str
) -> Resolved:
    with _alone(collection):
        loser, survivor = collection.find(a), collection.find(b)
        if loser.id == survivor.id:
            raise InvalidInput("A pair is two different facts. See `mwe review`.")
        if decision == "keep-both":
            collection.keep_both(loser, survivor)
            return Resolved(decision, (loser.id, survivor.id), None)
        if decision == "merge":
            survivor, loser = _best_first(collection, [loser, survivor], matcher)
            if collection.loss(survivor, loser):
                survivor, loser = loser, survivor
            if loss := collection.loss(survivor, loser):
                raise InvalidInput(f"Neither can stand for the other ({loss}). Keep both.")
        collection.retire(loser, survivor, decision == "merge")
        return Resolved(decision, (survivor.id,), loser.id)


def _best_first[Item: Textual](
    collection: Collection[Item], items: list[Item], matcher: Matcher
) -> list[Item]:
    precedence = precedence_of(matcher.curator)
    with blame("The curator"):
        return sorted(items, key=lambda item: precedence(collection.standing(item)))


@contextmanager
def _alone(collection: Collection[Any]) -> Iterator[None]:
    """Another person's decision or an upkeep is soon over, so it waits a little."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while time.monotonic() < deadline:
        with collection.sole_pass() as ours:
            if ours:
                yield
                return
        time.sleep(0.02)
    raise WikiError(f"Nothing was changed: {BUSY}. Try again when it is done.")
