"""Write-time dedup of a batch, with the verdicts that its facts would get one by one."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np

from mwe_core.dedup.keys import CANONICAL, SKELETON
from mwe_core.dedup.matcher import Matcher
from mwe_core.dedup.scope import Scope, overlaps, scope_of, shortfall
from mwe_core.model import times
from mwe_core.model.facts import Fact
from mwe_core.model.results import Similar
from mwe_core.seams.store import FactQuery, Keys, Transaction

# So that thousands of facts from one template cannot slow a write, only a bucket's newest are
# scored and only the best nominees judged. Neither cap applies to repeats in canonical form.
BUCKET_DEPTH = 16
JUDGED_NOMINEES = 8
NAMED_SIMILAR = 3


class Finding(NamedTuple):
    """The fact that a new one repeats, or else the facts that it comes close to."""

    repeats: Similar | None
    similar: tuple[Similar, ...] = ()


class Candidates(NamedTuple):
    buckets: Mapping[int, list[Fact]]
    scanned: Mapping[Scope, list[Fact]]


class Screening:
    def __init__(
        self, facts: Sequence[Fact], keys: Keys, matcher: Matcher, readers: Collection[str]
    ) -> None:
        self._facts, self._keys, self._matcher, self._readers = facts, keys, matcher, readers
        self._revision = -1
        self._candidates = Candidates({}, {})
        self.quick = matcher.quick
        self.brief = matcher.quick and matcher.can_use_keys and len(facts) == 1
        """Over sooner than a second transaction would be."""
        self.findings: dict[int, Finding] = {}
        """By position in the batch, for the facts that have any."""

    def look(self, transaction: Transaction) -> bool:
        """Fetch the stored facts to compare with. Returns whether they have changed."""
        revision, seen = transaction.revision(), self._candidates
        if revision != self._revision:
            self._revision, self._candidates = revision, self._fetch(transaction)
        return seen is not self._candidates and seen != self._candidates

    def _fetch(self, transaction: Transaction) -> Candidates:
        query = FactQuery(readers=self._readers, statuses=("active",))
        buckets = dict(transaction.buckets(self._keys, query, BUCKET_DEPTH))
        if filled := buckets.keys() & self._keys[:, CANONICAL].tolist():
            buckets.update(transaction.buckets(np.fromiter(filled, np.uint64), query, None))
        scanned: dict[Scope, list[Fact]] = {}
        if not self._matcher.can_use_keys:
            for wiki, owner, kind in {scope_of(fact)[:3] for fact in self._facts}:
                query = FactQuery(
                    readers=self._readers, statuses=("active",), wiki=wiki, owner=owner, kind=kind
                )
                for fact in transaction.facts(query):
                    scanned.setdefault(scope_of(fact), []).append(fact)
        return Candidates(buckets, scanned)

    def judge(self) -> None:
        candidates, now = self._candidates, times.now()
        buckets = {key: list(bucket) for key, bucket in candidates.buckets.items()}
        scanned = {scope: list(facts) for scope, facts in candidates.scanned.items()}
        buckets = {key: [] for key in self._shared_keys()} | buckets
        scans = not self._matcher.can_use_keys
        self.findings = {}
        for at in range(len(self._facts)) if scans else self._rows_with(buckets):
            fact, keys = self._facts[at], self._keys[at].tolist()
            own = [buckets.get(key) for key in keys]
            whole_scope = scanned.setdefault(scope_of(fact), []) if scans else None
            finding = self._examine(fact, own, whole_scope or (), now)
            if finding:
                self.findings[at] = finding
            if not (finding and finding.repeats):
                for bucket in (*own, whole_scope):
                    if bucket is not None:
                        bucket.append(fact)

    def _shared_keys(self) -> list[int]:
        if len(self._facts) == 1:
            return []
        keys = np.sort(self._keys, axis=None)
        shared: list[int] = keys[1:][keys[1:] == keys[:-1]].tolist()
        return shared

    def _rows_with(self, keys: Collection[int]) -> Iterable[int]:
        """Most facts share no key with anything, and are never looked at in Python."""
        if not keys or len(self._facts) == 1:
            return [0] if keys else []
        wanted = np.fromiter(keys, np.uint64, len(keys))
        rows: list[int] = np.flatnonzero(np.isin(self._keys, wanted).any(axis=1)).tolist()
        return rows

    def _examine(
        self,
        fact: Fact,
        buckets: Sequence[list[Fact] | None],
        whole_scope: Iterable[Fact],
        now: datetime,
    ) -> Finding | None:
        canonical = buckets[CANONICAL] or []
        others = {older.id: older for older in whole_scope}
        for bucket in filter(None, buckets[SKELETON:]):
            others.update({older.id: older for older in bucket[-BUCKET_DEPTH:]})
        if not (canonical or others):
            return None
        # Nearly every repeat is in canonical form, and then the rest need no score.
        near = self._compare(fact, canonical, {older.id for older in canonical}, None, now)
        if near.repeats:
            return near
        for older in canonical:
            others.pop(older.id, None)
        same_skeleton = {older.id for older in (buckets[SKELETON] or [])[-BUCKET_DEPTH:]}
        far = self._compare(fact, others.values(), same_skeleton, JUDGED_NOMINEES, now)
        if far.repeats:
            return far
        similar = sorted((*near.similar, *far.similar), key=lambda one: -one.similarity)
        return Finding(None, tuple(similar[:NAMED_SIMILAR])) if similar else None

    def _compare(
        self,
        fact: Fact,
        olders: Iterable[Fact],
        same_form: Collection[str],
        most: int | None,
        now: datetime,
    ) -> Finding:
        scope = scope_of(fact)
        by_text: dict[str, list[Fact]] = {}
        for older in olders:
            if scope_of(older) == scope and overlaps(older, fact, now):
                by_text.setdefault(older.text, []).append(older)
        if not by_text:
            return Finding(None)
        nominees = {text: facts[-1].id in same_form for text, facts in by_text.items()}
        pairs = self._matcher.nominate(fact.text, nominees)[:most]
        similar: list[Similar] = []
        for pair, verdict in zip(pairs, self._matcher.judge(pairs), strict=True):
            for older in by_text[pair.older]:
                reason = shortfall(older, fact, now) if verdict.duplicate else verdict.reason
                if reason is None:
                    return Finding(Similar(older.id, pair.similarity, verdict.reason, older.text))
                if len(similar) < NAMED_SIMILAR:
                    similar.append(Similar(older.id, pair.similarity, reason, older.text))
        return Finding(None, tuple(similar))
