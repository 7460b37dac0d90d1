"""The facts in the store, as a collection to consolidate."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from itertools import chain

from mwe_core.dedup.matcher import Matcher
from mwe_core.dedup.scope import FactRules
from mwe_core.model import times
from mwe_core.model.facts import Fact
from mwe_core.model.results import Merge, Problem, ReviewPair, Run, Undone
from mwe_core.operations import amend, index_record, repeats
from mwe_core.operations.actor import Actor
from mwe_core.operations.change import Change, changing, reading
from mwe_core.operations.engine import Engine
from mwe_core.operations.tending.apart import Apart
from mwe_core.operations.tending.collection import MERGED_KINDS, Tally
from mwe_core.operations.tending.queue import kept_apart, noted_pairs
from mwe_core.operations.upkeep.batches import fact_batches
from mwe_core.seams import FactQuery, JournalQuery, Standing


class StoredFacts(FactRules):
    def __init__(self, engine: Engine, user: str, wiki: str | None = None) -> None:
        super().__init__(times.now())
        self._engine, self._user, self._wiki = engine, user, wiki
        self._runs = f"runs of {user}"
        self._apart = Apart(())
        self._facts: dict[str, Fact] = {}
        self._principals: dict[str, frozenset[str]] = {}
        self.tally = Tally()

    def sole_pass(self) -> AbstractContextManager[bool]:
        return self._engine.sole_pass()

    def load(self) -> list[Fact]:
        with reading(self._engine, self._user) as actor:
            wiki = None if self._wiki is None else actor.wiki(self._wiki).name
            query = actor.query(wiki=wiki, statuses=["active"], unended_at=self.now)
            for fact in chain.from_iterable(fact_batches(actor.transaction, query)):
                if fact.kind not in MERGED_KINDS:
                    self.tally.passed_over[f"of kind {fact.kind}"] += 1
                elif not actor.may_change(fact):
                    self.tally.passed_over["not yours to change"] += 1
                else:
                    self._facts[fact.id] = fact
            self._meet_senders(actor)
            self._apart = kept_apart(actor)
        return list(self._facts.values())

    def standing(self, fact: Fact) -> Standing:
        return Standing.of(fact)

    def age(self, fact: Fact) -> tuple[datetime, str]:
        return fact.created, fact.id

    def lend_index(self, matcher: Matcher) -> str | None:
        with self._engine.store.reading() as transaction:
            build = index_record.read(transaction)
            if matcher.uses_vectors and index_record.has_vectors(self._engine, build):
                texts = [fact.text for fact in self._facts.values()]
                matcher.learn(texts, transaction.vectors(list(self._facts)))
        return build["scheme"] if build and build["metric"] == matcher.metric_name else None

    def comparable(self, kept: Fact, new: Fact) -> bool:
        return not self._apart.holds(kept.id, new.id) and super().comparable(kept, new)

    def obstacle(self, kept: Fact, new: Fact) -> str | None:
        return super().obstacle(kept, new) or super().obstacle(new, kept)

    def loss(self, survivor: Fact, loser: Fact) -> str | None:
        if self.scope(survivor) != self.scope(loser):
            return "of another wiki, owner or kind"
        if self._principals[loser.sender].isdisjoint(survivor.readers):
            return "the same, for other readers"
        return super().loss(survivor, loser)

    def apply(
        self, run_id: str, merges: Sequence[Merge], review: Sequence[ReviewPair]
    ) -> Sequence[Merge]:
        self._finish_earlier_runs()
        if not (merges or review):
            return ()
        with changing(self._engine, self._user) as change:
            # Writers went on while the pairs were judged.
            named = {id_ for merge in merges for id_ in (merge.id, merge.survivor)}
            named.update(id_ for pair in review for id_ in (pair.a, pair.b))
            same = {fact.id for fact in change.facts(ids=named) if fact == self._facts[fact.id]}
            made = [merge for merge in merges if merge.id in same and merge.survivor in same]
            for merge in made:
                loser = self._facts[merge.id]
                change.supersede(loser, merge.survivor, merge.reason, "duplicate", merge.similarity)
                change.add_topics(self._facts[merge.survivor], loser)
            known = noted_pairs(change)
            for pair in review:
                if same >= {pair.a, pair.b} and frozenset((pair.a, pair.b)) not in known:
                    wiki = self._facts[pair.b].wiki
                    change.note("similar", wiki, pair.b, pair.a, pair.reason, pair.similarity)
            if made:
                run = {"at": change.now.isoformat(), "merges": {m.id: m.survivor for m in made}}
                change.transaction.put_record(self._runs, run_id, run)
                change.transaction.put_record("unswept", self._runs, list(run["merges"]))
        self._swept()
        return made

    def runs(self) -> list[Run]:
        with reading(self._engine, self._user) as actor:
            runs = sorted(actor.transaction.records(self._runs).items())
        return [Run(id_, times.moment(run["at"]), len(run["merges"])) for id_, run in runs]

    def undo(self, run_id: str) -> Undone:
        left_alone = []
        with changing(self._engine, self._user) as change:
            run = change.transaction.record(self._runs, run_id) or {}
            merges = run["merges"]
            corrected = _corrected_since(change, set(merges.values()), times.moment(run["at"]))
            for fact in change.facts(ids=merges):
                state = fact.status, fact.superseded_by, fact.decay_reason
                if state != ("superseded", merges[fact.id], "duplicate"):
                    left_alone.append(Problem(fact.id, f"it is {fact.status} now"))
                elif merges[fact.id] in corrected:
                    why = "its survivor was corrected since. `mwe restore` brings it back anyway"
                    left_alone.append(Problem(fact.id, why))
                elif not change.may_change(fact):
                    left_alone.append(Problem(fact.id, "it is no longer yours to change"))
                else:
                    change.put_back(fact, "undo")
            restored = tuple(change.updated)
            repeats.take_back_topics(change, list(change.updated.values()))
        return Undone(run_id, restored, tuple(left_alone))

    def find(self, name: str) -> Fact:
        with reading(self._engine, self._user) as actor:
            fact = actor.find(name)
            amend.require_active(actor, fact)
            self._facts[fact.id] = fact
            self._meet_senders(actor)
        return fact

    def keep_both(self, one: Fact, other: Fact) -> None:
        with changing(self._engine, self._user) as change:
            change.require_change(one if change.may_change(one) else other)
            change.note("kept-both", other.wiki, other.id, one.id)

    def retire(self, loser: Fact, survivor: Fact, duplicate: bool) -> None:
        decay_reason = "duplicate" if duplicate else "contradicted"
        amend.supersede_by(self._engine, self._user, loser.id, survivor.id, "review", decay_reason)

    def _meet_senders(self, actor: Actor) -> None:
        for sender in {fact.sender for fact in self._facts.values()}:
            self._principals[sender] = actor.principals_of(sender)

    def _finish_earlier_runs(self) -> None:
        """Cut the regions that a run left behind if it was killed after its commit."""
        with self._engine.store.reading() as transaction:
            ids = transaction.record("unswept", self._runs)
        if ids:
            with changing(self._engine, self._user) as change:
                change.render_again(change.facts(ids=ids))
            self._swept()

    def _swept(self) -> None:
        with self._engine.store.writing() as transaction:
            transaction.put_record("unswept", self._runs, None)


def _corrected_since(change: Change, ids: Collection[str], at: datetime) -> set[str | None]:
    superseded = change.transaction.facts(FactQuery(readers=None, ids=ids, statuses=["superseded"]))
    edits = change.transaction.journal(JournalQuery(readers=None, about=ids, actions=["edited"]))
    edited = {edit.fact_id for edit in edits if edit.at > at}
    return edited.union(fact.id for fact in superseded if not fact.is_repeat)
