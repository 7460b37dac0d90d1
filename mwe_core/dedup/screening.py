"""Write-time dedup of a batch, with the verdicts that its facts would get one by one."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from attrs import evolve

from mwe_core.dedup.keys import CANONICAL
from mwe_core.dedup.matcher import Matcher
from mwe_core.dedup.scope import FactRules
from mwe_core.dedup.sieve import BUCKET_DEPTH, Finding, Sieve
from mwe_core.model import times
from mwe_core.model.facts import Fact
from mwe_core.seams.store import FactQuery, Keys, Transaction


class Candidates(NamedTuple):
    filed: Mapping[int, list[Fact]]
    scanned: list[Fact]


class Screening:
    def __init__(
        self, facts: Sequence[Fact], keys: Keys, matcher: Matcher, readers: Collection[str]
    ) -> None:
        self._facts, self._keys, self._matcher, self._readers = facts, keys, matcher, readers
        self._revision = -1
        self._candidates = Candidates({}, [])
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

    def judge(self) -> None:
        sieve = Sieve(self._matcher, FactRules(times.now()))
        self.findings = sieve.run(self._facts, self._keys, *self._candidates)

    def _fetch(self, transaction: Transaction) -> Candidates:
        query = FactQuery(readers=self._readers, statuses=("active",))
        filed = dict(transaction.buckets(self._keys, query, BUCKET_DEPTH))
        if filled := filed.keys() & self._keys[:, CANONICAL].tolist():
            filed.update(transaction.buckets(np.fromiter(filled, np.uint64), query, None))
        scanned: list[Fact] = []
        if not self._matcher.can_use_keys:
            for wiki, owner, kind in {(fact.wiki, fact.owner, fact.kind) for fact in self._facts}:
                scanned += transaction.facts(evolve(query, wiki=wiki, owner=owner, kind=kind))
        return Candidates(filed, scanned)
