"""Write-time dedup of a batch, with the verdicts that its facts would get one by one."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from attrs import evolve

from mwe_core.dedup import candidates
from mwe_core.dedup.keys import CANONICAL
from mwe_core.dedup.matcher import Matcher
from mwe_core.dedup.scope import FactRules
from mwe_core.dedup.sieve import BUCKET_DEPTH, Finding, Sieve
from mwe_core.dedup.vectors import NEIGHBOURS
from mwe_core.model import times
from mwe_core.model.facts import Fact
from mwe_core.seams.store import FactQuery, Keys, Transaction

_WORTH_THINNING = 50


class Candidates(NamedTuple):
    filed: Mapping[int, list[Fact]]
    scanned: list[Fact]
    nearest: Mapping[int, list[Fact]]


class Screening:
    def __init__(
        self, facts: Sequence[Fact], keys: Keys, matcher: Matcher, readers: Collection[str]
    ) -> None:
        self._facts, self._keys, self._matcher, self._readers = facts, keys, matcher, readers
        self._revision = -1
        self._candidates = Candidates({}, [], {})
        self.quick = matcher.quick
        self.brief = matcher.quick and not matcher.scans and len(facts) == 1
        """Over sooner than a second transaction would be."""
        self.findings: dict[int, Finding] = {}
        """By position in the batch, for the facts that have any."""

    def look(self, transaction: Transaction) -> bool:
        """Fetch the stored facts to compare with. Returns whether they have changed."""
        revision, seen = transaction.revision(), self._candidates
        if revision != self._revision:
            self._revision, self._candidates = revision, self._fetch(transaction)
        return seen is not self._candidates and seen != self._candidates

    def judge(self) -> None:
        sieve = Sieve(self._matcher, FactRules(times.now()))
        keys, (filed, scanned, nearest) = self._keys, self._candidates
        if len(self._facts) >= _WORTH_THINNING and hasattr(self._matcher.metric, "join"):
            keys, filed = self._thinned(filed)
        self.findings = sieve.run(self._facts, keys, filed, scanned, nearest)

    def _thinned(self, filed: Mapping[int, list[Fact]]) -> tuple[Keys, dict[int, list[Fact]]]:
        """Without the meetings that are by chance, which would be most of a large import's."""
        texts, keys = [fact.text for fact in self._facts], self._keys.copy()
        needed = candidates.needed_keys(texts, keys, filed, self._matcher)
        is_needed = np.isin(keys, np.fromiter(needed, np.uint64, len(needed)))
        candidates.thin_out(texts, keys, self._matcher)
        return np.where(is_needed, self._keys, keys), {key: filed[key] for key in needed}

    def _fetch(self, transaction: Transaction) -> Candidates:
        query = FactQuery(readers=self._readers, statuses=("active",))
        filed = dict(transaction.buckets(self._keys, query, BUCKET_DEPTH))
        if filled := filed.keys() & self._keys[:, CANONICAL].tolist():
            filed.update(transaction.buckets(np.fromiter(filled, np.uint64), query, None))
        scanned: list[Fact] = []
        nearest: dict[int, list[Fact]] = {}
        matcher = self._matcher
        for (wiki, owner, kind), positions in self._by_scope().items():
            scope = evolve(query, wiki=wiki, owner=owner, kind=kind)
            if matcher.scans:
                scanned += transaction.facts(scope)
                continue
            vectors = matcher.vectors_of([self._facts[at].text for at in positions])
            for at, hits in zip(
                positions, transaction.nearest(vectors, scope, NEIGHBOURS), strict=True
            ):
                nearest[at] = [hit.fact for hit in hits if hit.score >= matcher.threshold]
        if matcher.uses_vectors and (found := list(chain(*filed.values(), *nearest.values()))):
            texts = {fact.id: fact.text for fact in found}
            matcher.learn(list(texts.values()), transaction.vectors(list(texts)))
        return Candidates(filed, scanned, {at: close for at, close in nearest.items() if close})

    def _by_scope(self) -> dict[tuple[str, str, str], list[int]]:
        """The batch's positions, if keys alone will not find their candidates."""
        scopes: dict[tuple[str, str, str], list[int]] = {}
        if self._matcher.scans or self._matcher.uses_vectors:
            for at, fact in enumerate(self._facts):
                scopes.setdefault((fact.wiki, fact.owner, fact.kind), []).append(at)
        return scopes
