"""Notes coming into a wiki. A note never chooses its owner, its readers or its page."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from attrs import evolve

from mwe_core.model import times
from mwe_core.model.errors import MweError
from mwe_core.model.facts import AUTHOR, KINDS, Claim, Fact, clean_text, clean_topics, listed
from mwe_core.model.limits import LABEL_CHARACTERS
from mwe_core.model.names import name_of
from mwe_core.model.results import Problem
from mwe_core.notes.note import Note
from mwe_core.operations import index_record
from mwe_core.operations.actor import Actor
from mwe_core.operations.change import PAGE_WRITE_FAILED, Change
from mwe_core.operations.drafting import Drafter, placed
from mwe_core.operations.engine import Engine
from mwe_core.operations.indexing import Indexed, index
from mwe_core.operations.lookup import KEPT
from mwe_core.operations.tending.purged import Purged
from mwe_core.operations.tending.versions import Version
from mwe_core.operations.upkeep import reconciler
from mwe_core.operations.upkeep.pasts import Pasts
from mwe_core.seams import FactQuery
from mwe_core.text.authors import author_topics

_NOT_IN_FORCE = ("rejected", "deprecated", "obsolete")


def facts_by_key(
    actor: Actor,
    wiki: str,
    purged: Purged,
    ids: Collection[str] | None = None,
    holders: Mapping[str, str] = {},
) -> dict[str, Fact]:
    """By the id of their notes: the stable one, unless an older fact or one of `holders` has it.

    Hidden ones too, or a note would bring back as new a fact that has been made private.
    """
    facts: dict[str, Fact] = {}
    for fact in actor.transaction.facts(FactQuery(readers=None, ids=ids, wiki=wiki, statuses=KEPT)):
        if fact.text and fact.decay_reason != PAGE_WRITE_FAILED:
            key = fact.stable_id
            first = min(facts.get(key, fact).id, purged.here(key) or fact.id)
            holder = holders.get(key, first)
            facts[key if holder == fact.id else fact.id] = fact
    return facts


def unfit(note: Note) -> str | None:
    """Why a note that has no fact does not become one."""
    if note.kind not in KINDS:
        return f"of kind {note.kind}" if note.kind else "of no kind (say which with --kind)"
    if note.status == "forgotten" or not note.text:
        return "with no text"
    return f"marked {note.status}" if note.status in _NOT_IN_FORCE else None


def claim_of(note: Note, defaults: Claim) -> Claim:
    topics = [*(note.tags or listed(defaults.topics or ()))]
    # As topics, so that consolidating the wiki keeps apart what consolidating the folder would.
    topics += [f"project:{note.project}"[:LABEL_CHARACTERS]] if note.project else []
    topics += author_topics(note.author, note.text)
    if note.status_in_force not in ("active", "accepted"):
        topics.append(f"status:{note.status}"[:LABEL_CHARACTERS])
    return evolve(
        defaults,
        text=note.text,
        kind=note.kind,
        topics=topics,
        created=note.created,
        verified=note.verified,
        valid_from=note.valid_from or defaults.valid_from,
        valid_to=note.valid_to or defaults.valid_to,
        external_id=note.id,
    )


class Intake:
    """Gathers changes, prepares them with no lock held, and then makes them in one write."""

    def __init__(self, engine: Engine, actor: Actor, known: Mapping[str, Fact]) -> None:
        """`known` holds the wiki's facts by the ids of their notes."""
        self._engine, self._actor = engine, actor
        self._drafter = Drafter(engine, actor)
        self._build = index_record.read(actor.transaction)
        self._ids = {key: fact.id for key, fact in known.items()}
        self._new: list[tuple[Fact, Version]] = []
        self._revised: list[tuple[Fact, Version]] = []
        self._pairs: list[tuple[Fact, str]] = []
        self._held: list[tuple[Fact, str, str]] = []
        self._authors: list[tuple[Fact, tuple[str, ...]]] = []
        self._indexed: Indexed | None = None
        self.problems: list[Problem] = []

    def add(
        self, name: str, claim: Claim, version: Version, beside: Fact | None = None
    ) -> Fact | None:
        """A new fact, or None if it is refused. One that is `beside` another waits for review."""
        try:
            fact = self._drafter.draft(claim)
            self._engine.registry.veto(fact)
        except MweError as error:
            self.problems.append(Problem(name, str(error)))
            return None
        self._ids[fact.stable_id] = fact.id
        self._new.append((fact, version))
        if beside:
            self._pairs.append((fact, beside.id))
        return fact

    def revise(self, name: str, fact: Fact, version: Version) -> bool:
        try:
            self._require_change(fact)
            if version.text and version.text != fact.text.strip():
                self._engine.registry.veto(evolve(fact, text=clean_text(version.text)))
        except MweError as error:
            self.problems.append(Problem(name, str(error)))
            return False
        self._revised.append((fact, version))
        return True

    def name_author(self, fact: Fact, author: str, text: str) -> None:
        """Record who a text's "I" is, unless that is known or is the sender."""
        is_known = any(topic.startswith(AUTHOR) for topic in fact.topics)
        if not (is_known or author.casefold() == name_of(fact.sender)):
            with suppress(
                MweError
            ):  # It is no change of the note's, so there is nothing to report.
                if topics := clean_topics(author_topics(author, text)):
                    self._require_change(fact)
                    self._authors.append((fact, topics))

    def hold(self, name: str, fact: Fact, text: str, reason: str) -> bool:
        """Keep a text for review without making it a fact, unless it has been there."""
        try:
            self._require_change(fact)
            text = clean_text(text)
        except MweError as error:
            self.problems.append(Problem(name, str(error)))
            return False
        if text not in Pasts(self._actor.transaction, [fact.id]).reviewed[fact.id]:
            self._held.append((fact, text, reason))
        return True

    def _require_change(self, fact: Fact) -> None:
        if self._actor.principals.isdisjoint(fact.readers) or not self._actor.may_change(fact):
            raise MweError("its fact is not yours to change")
        self._actor.require_write(fact)

    @property
    def is_empty(self) -> bool:
        return not (self._new or self._revised or self._held or self._authors)

    def prepare(self) -> None:
        if texts := self._to_index():
            self._indexed = index(self._engine, self._build, texts)

    def is_current(self, change: Change) -> bool:
        read = [one[0] for one in self._revised] + [one[0] for one in self._held]
        facts = {fact.id: fact for fact in read + [one[0] for one in self._authors]}
        return all(fact == facts[fact.id] for fact in change.facts(ids=facts))

    def commit(self, change: Change) -> int:
        """Returns the number of facts that changed."""
        change.take_over(self._actor)
        new = list(placed(self._engine, dict(enumerate(fact for fact, _ in self._new))).values())
        for fact in new:
            change.note("captured", fact.wiki, fact.id, reason="from a note")
        if new:
            change.add(new)
        versions = [version for _, version in self._new]
        for fact, version in (*zip(new, versions, strict=True), *self._revised):
            self._bring_to(change, fact, version)
        for fact, topics in self._authors:
            change.update(change.current(fact), "tagged", {"topics": (*fact.topics, *topics)})
        if self._indexed:
            self._indexed.write(change.transaction, dict(enumerate(self._to_index())))
        for fact, other_id in self._pairs:
            change.note("similar", fact.wiki, fact.id, other_id, "both sides changed it")
        for fact, text, reason in self._held:
            reconciler.hold(change, change.current(fact), text, reason)
        return len({*change.updated, *(fact.id for fact in new)})

    def _to_index(self) -> list[Fact]:
        return [fact for fact, _ in self._new] + [
            evolve(fact, text=version.text)
            for fact, version in self._revised
            if version.text and (version.text != fact.text.strip() or fact.status == "forgotten")
        ]

    def _bring_to(self, change: Change, fact: Fact, version: Version) -> None:
        reason = "from its note"
        successor = self._ids.get(version.successor or "")
        if version.status == "forgotten":
            if fact.status != "forgotten":
                fact = change.update(fact, "forgotten", {"status": "forgotten"}, reason)
        else:
            if fact.status == "forgotten":
                fact = change.put_back(fact, reason)
            if fact.status == "superseded" and version.status == "active":
                fact = change.put_back(fact, reason)
            if version.text != fact.text.strip():
                fact = change.update(fact, "edited", {"text": version.text}, reason)
            is_news = fact.status == "active" or successor not in (None, fact.superseded_by)
            if version.status == "superseded" and is_news:
                fact = change.supersede(fact, successor, reason)
        if version.end and version.end != fact.valid_to:
            fact = change.update(fact, "dated", {"valid_to": version.end}, reason)
        if version.verified and version.verified != times.day(fact.verified):
            change.update(fact, "verified", {"verified": times.moment(version.verified)}, reason)
