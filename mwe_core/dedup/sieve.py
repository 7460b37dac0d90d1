"""The one pass that finds repeats: each text in turn, against those that were kept before it."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple, Protocol

import numpy as np

from mwe_core.dedup.keys import CANONICAL, FORMS
from mwe_core.dedup.matcher import Matcher
from mwe_core.dedup.vectors import earlier_neighbours
from mwe_core.model.results import Similar
from mwe_core.seams import Keys, Pair
from mwe_core.text.forms import share_a_form

# So that thousands of facts from one template cannot slow a pass, only a bucket's newest are
# scored and only the best nominees judged. Neither cap applies to repeats in canonical form.
BUCKET_DEPTH = 16
JUDGED_NOMINEES = 8
NAMED_SIMILAR = 3


class Textual(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def text(self) -> str: ...


class Rules[Item: Textual](Protocol):
    """All that decides a pair besides its two texts."""

    def scope(self, item: Item, /) -> Hashable:
        """Only items of one scope are compared."""

    def comparable(self, kept: Item, new: Item, /) -> bool: ...

    def obstacle(self, kept: Item, new: Item, /) -> str | None:
        """Why the kept item cannot stand for the new one though they say the same, if so."""


class Finding(NamedTuple):
    """The item that a new one repeats, if any, and others that it comes close to."""

    repeats: Similar | None
    similar: tuple[Similar, ...] = ()


class Sieve[Item: Textual]:
    def __init__(self, matcher: Matcher, rules: Rules[Item], canonical_depth: int = 0) -> None:
        """A `canonical_depth` of 0 reads those buckets whole."""
        self._matcher, self._rules, self._canonical_depth = matcher, rules, canonical_depth

    def run(
        self,
        items: Sequence[Item],
        keys: Keys,
        filed: Mapping[int, Sequence[Item]],
        scanned: Iterable[Item],
        nearest: Mapping[int, Sequence[Item]],
    ) -> dict[int, Finding]:
        """Findings by position, for the items that have any.

        What was kept earlier is `filed` under its keys, and `scanned` too if keys will not do.
        For a vector metric, `nearest` holds the closest of it for each position.
        """
        buckets: dict[int, list[Item]] = {key: [] for key in _shared(keys)}
        buckets.update({key: list(bucket) for key, bucket in filed.items()})
        scopes: dict[Hashable, list[Item]] = {}
        for item in scanned:
            scopes.setdefault(self._rules.scope(item), []).append(item)
        matcher, scans = self._matcher, self._matcher.scans
        before: dict[int, list[int]] = {}
        if matcher.uses_vectors:
            vectors = matcher.vectors_of([item.text for item in items])
            before = earlier_neighbours(vectors, matcher.threshold)
        rows = range(len(items)) if scans else {*_rows_with(keys, buckets), *before, *nearest}
        findings: dict[int, Finding] = {}
        repeats = set()
        for at in sorted(rows):
            item, own = items[at], list(map(buckets.get, keys[at].tolist()))
            whole_scope = scopes.setdefault(self._rules.scope(item), []) if scans else None
            close = (items[other] for other in before.get(at, ()) if other not in repeats)
            finding = self._examine(item, own, chain(whole_scope or (), nearest.get(at, ()), close))
            if finding:
                findings[at] = finding
            if finding and finding.repeats:
                repeats.add(at)
            else:
                for bucket in (*own, whole_scope):
                    if bucket is not None:
                        bucket.append(item)
        return findings

    def _examine(
        self, item: Item, buckets: Sequence[list[Item] | None], more: Iterable[Item]
    ) -> Finding | None:
        canonical = (buckets[CANONICAL] or [])[-self._canonical_depth :]
        others = _newest(buckets[CANONICAL + 1 : FORMS])
        same_form = set(others)
        # Nearly every repeat is in canonical form, and then only its rivals need a score.
        near = self._compare(item, canonical, None, None)
        if not near.repeats:
            others |= _newest(buckets[FORMS:]) | {kept.id: kept for kept in more}
        for kept in canonical:
            others.pop(kept.id, None)
        far = self._compare(item, others.values(), same_form, JUDGED_NOMINEES)
        similar = sorted((*near.similar, *far.similar), key=lambda one: -one.similarity)
        repeats = near.repeats or far.repeats
        return Finding(repeats, tuple(similar[:NAMED_SIMILAR])) if repeats or similar else None

    def _compare(
        self,
        item: Item,
        others: Collection[Item],
        same_form: Collection[str] | None,
        most: int | None,
    ) -> Finding:
        """`same_form` holds the ids that share a form with the item. None means that all do."""
        if not others:
            return Finding(None)
        rules, scope = self._rules, self._rules.scope(item)
        by_text: dict[str, list[Item]] = {}
        for kept in others:
            if rules.scope(kept) == scope and rules.comparable(kept, item):
                by_text.setdefault(kept.text, []).append(kept)
        nominees = {
            text: same_form is None or same[-1].id in same_form for text, same in by_text.items()
        }
        pairs = self._matcher.nominate(item.text, nominees)[:most]
        similar: list[Similar] = []
        for pair, verdict in zip(pairs, self._matcher.judge(pairs), strict=True):
            for kept in by_text[pair.older]:
                reason = rules.obstacle(kept, item) if verdict.duplicate else verdict.reason
                if reason is None:
                    return Finding(Similar(kept.id, pair.similarity, verdict.reason, kept.text))
                if len(similar) < NAMED_SIMILAR and not _by_chance(pair):
                    similar.append(Similar(kept.id, pair.similarity, reason, kept.text))
        return Finding(None, tuple(similar))


def _by_chance(pair: Pair) -> bool:
    """A store may keep only part of a key, so in a large one unrelated texts share a bucket."""
    return pair.similarity < pair.threshold / 2 and not share_a_form(pair.older, pair.newer)


def _newest[Item: Textual](buckets: Iterable[list[Item] | None]) -> dict[str, Item]:
    return {kept.id: kept for bucket in buckets if bucket for kept in bucket[-BUCKET_DEPTH:]}


def _shared(keys: Keys) -> list[int]:
    if len(keys) == 1:
        return []
    ordered = np.sort(keys, axis=None)
    shared: list[int] = ordered[1:][ordered[1:] == ordered[:-1]].tolist()
    return shared


def _rows_with(keys: Keys, wanted: Collection[int]) -> list[int]:
    """Most items share no key with anything, and are never looked at in Python."""
    if not wanted or len(keys) == 1:
        return [0] if wanted else []
    # A table of the wanted keys' top bits lets few other keys through to the exact check.
    bits = min(26, len(wanted).bit_length() + 7)
    listed, table = np.fromiter(wanted, np.uint64, len(wanted)), np.zeros(1 << bits, np.bool_)
    table[listed >> (64 - bits)] = True
    rows, columns = np.nonzero(table[keys >> (64 - bits)])
    found: list[int] = rows[np.isin(keys[rows, columns], listed)].tolist()
    return found
