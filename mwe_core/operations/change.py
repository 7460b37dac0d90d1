"""One write: its rows and journal entries commit together, and then its pages follow."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Any

from attrs import evolve

from mwe_core.model import times
from mwe_core.model.errors import MweError, StoreError, WikiError
from mwe_core.model.facts import Action, Entry, Fact
from mwe_core.operations import former_readers
from mwe_core.operations.actor import Actor
from mwe_core.operations.engine import Engine
from mwe_core.seams import FactQuery, JournalQuery, Transaction

PAGE_WRITE_FAILED = "capture_file_write_failed"

_TIMES = ("verified", "valid_to")

log = logging.getLogger("mwe")


class Change(Actor):
    def __init__(self, transaction: Transaction, user: str) -> None:
        super().__init__(transaction, user)
        self.now = times.now()
        self.entries: list[Entry] = []
        self.added: list[Fact] = []
        self.updated: dict[str, Fact] = {}
        self.earlier: dict[str, Fact] = {}
        self.stale: list[Fact] = []
        self.left_to_upkeep: set[str] = set()
        """Facts that are not rendered now, since this home's users may not read them."""
        self.instead_of_rendering: Callable[[], None] | None = None
        self.outlasts_its_pages = False
        """If a page cannot be written, new facts stay as pending renders and are not withdrawn."""

    def note(self, action: Action, wiki: str, *details: Any, **more: Any) -> None:
        self.entries.append(Entry(self.now, self.principal, action, wiki, *details, **more))

    def take_over(self, drafter: Actor) -> None:
        """Record what was asked of the actor that drafted this change's facts."""
        self.named |= drafter.named
        self.restricted |= drafter.restricted

    def current(self, fact: Fact) -> Fact:
        """A row as this change has left it so far, which the store learns only at the end."""
        return self.updated.get(fact.id, fact)

    def add(self, facts: list[Fact]) -> None:
        self.transaction.add_facts(facts)
        self.added += facts

    def promote(self, facts: list[Fact]) -> None:
        for fact in facts:
            self.earlier[fact.id], self.updated[fact.id] = evolve(fact, status="staged"), fact

    def update(
        self,
        fact: Fact,
        action: Action,
        values: Mapping[str, Any],
        reason: str | None = None,
        other_id: str | None = None,
        similarity: float | None = None,
    ) -> Fact:
        """Set fields, and journal what they were."""
        if values.get("text"):
            values = {**values, **former_readers.for_new_text(self, fact)}
        before = {name: _as_json(getattr(fact, name)) for name in values}
        if values.keys() & {"text", "page", "topics"}:  # A later reader is not shown these.
            before["readers"] = sorted(fact.readers)
        kept = None if action == "purged" else before
        self.note(action, fact.wiki, fact.id, other_id, reason, similarity, kept)
        self.earlier.setdefault(fact.id, fact)
        self.updated[fact.id] = changed = evolve(fact, **values)
        return changed

    def supersede(
        self,
        fact: Fact,
        successor_id: str | None,
        reason: str | None = None,
        decay_reason: str = "contradicted",
        similarity: float | None = None,
    ) -> Fact:
        """The only way in which a fact becomes superseded."""
        values = {
            "status": "superseded",
            "superseded_by": successor_id,
            "valid_to": min(fact.valid_to or self.now, self.now),
            "decay_reason": fact.decay_reason or decay_reason,
        }
        return self.update(fact, "superseded", values, reason, successor_id, similarity)

    def add_topics(self, match: Fact, repeat: Fact) -> Fact:
        """Give a fact the topics of a repeat that it stands for."""
        match = self.current(match)
        topics = tuple(dict.fromkeys((*match.topics, *repeat.topics)))
        if topics == match.topics:
            return match
        return self.update(match, "tagged", {"topics": topics}, other_id=repeat.id)

    def put_back(self, fact: Fact, reason: str | None = None) -> Fact:
        """Undo a fact's last retirement."""
        query = JournalQuery(readers=None, about=[fact.id], actions=[fact.status])
        entries = [entry for entry in self.transaction.journal(query) if entry.fact_id == fact.id]
        # A second supersede only changed the successor. The first holds what it was before.
        befores = [entry.before or {} for entry in entries]
        before: Mapping[str, Any] = next(
            (one for one in reversed(befores) if one.get("status") != fact.status), {}
        )
        values = {
            name: times.optional_moment(value) if name in _TIMES else value
            for name, value in ({"status": "active"} | dict(before)).items()
        }
        if values["status"] == "active":  # One user's export leaves successors out of history.
            values.setdefault("superseded_by", None)
        return self.update(fact, "restored", values, reason)

    def render_again(self, facts: list[Fact]) -> None:
        """Make their pages agree with these facts, though they did not change."""
        self.stale += facts

    def flush(self) -> None:
        if self.updated:
            self.transaction.update_facts(list(self.updated.values()))
        # Nothing in a row tells "only for these" from "for all who had the wiki then".
        for fact in (*self.added, *self.updated.values()) if self.restricted else ():
            if fact.id in self.restricted:
                self.note("restricted", fact.wiki, fact.id)
        if self.entries:
            self.save_spellings()
            self.transaction.add_entries(self.entries)


@contextmanager
def reading(engine: Engine, user: str) -> Iterator[Actor]:
    with engine.store.reading() as transaction:
        if not (actor := Actor(transaction, user)).has_new_spelling:
            yield actor
            return
    # Once for each user. A store that cannot be written is still read.
    with suppress(StoreError), engine.store.writing() as transaction:
        Actor(transaction, user).save_spellings()
    with engine.store.reading() as transaction:
        yield Actor(transaction, user)


@contextmanager
def changing(engine: Engine, user: str) -> Iterator[Change]:
    """The tree is locked from before the commit, so pages change in the order that rows did."""
    entries: list[Entry] = []
    try:
        with engine.tree.lock():
            with engine.store.writing() as transaction:
                change = Change(transaction, user)
                yield change
                change.flush()
                # Before the commit, since upkeep needs these to finish what a crash interrupts.
                if not engine.serves_everyone:
                    engine.tree.residents.add([user])
                _announce_returns(engine, change)
            entries += change.entries
            engine.note_stored(entries)
            if change.instead_of_rendering:
                change.instead_of_rendering()
            else:
                _render(engine, change, entries)
    finally:
        engine.registry.observe(entries)


def _announce_returns(engine: Engine, change: Change) -> None:
    pages: dict[tuple[str, str], list[str]] = {}
    for fact in change.updated.values():
        earlier = change.earlier[fact.id]
        stays = earlier.status == "active" and earlier.page == fact.page
        if fact.status == "active" and fact.page and not (stays or earlier.fresh):
            pages.setdefault((fact.wiki, fact.page), []).append(fact.id)
    for (wiki, page), ids in pages.items():
        engine.tree.expect(wiki, page, ids)


def _render(engine: Engine, change: Change, entries: list[Entry]) -> None:
    # Pages that gain a new fact come first: nothing is cut until its successor is on a page.
    pages: dict[tuple[str, str], dict[str, Fact]] = {}
    for fact in change.added:
        if fact.status == "active" and fact.page:
            pages.setdefault((fact.wiki, fact.page), {})[fact.id] = fact
    owed = {place: list(facts) for place, facts in pages.items()}
    for fact in change.updated.values():
        earlier = change.earlier[fact.id]
        differs = (fact.text, fact.page, fact.status) != (
            earlier.text,
            earlier.page,
            earlier.status,
        )
        is_due = differs and fact.id not in change.left_to_upkeep
        if is_due and (fact.status == "active" or not earlier.fresh):
            for page in filter(None, (fact.page, earlier.page)):
                pages.setdefault((fact.wiki, page), {})[fact.id] = fact
    for fact in change.stale:
        pages.setdefault((fact.wiki, fact.page or ""), {}).setdefault(fact.id, fact)
    for (wiki, page), facts in pages.items():
        if (wiki, page) not in owed and engine.tree.is_smart(wiki):
            continue
        earlier_facts = [change.earlier[id_] for id_ in facts if id_ in change.earlier]
        try:
            engine.tree.render(wiki, page, list(facts.values()), earlier_facts)
        except MweError as error:
            if (wiki, page) in owed and change.outlasts_its_pages:
                raise WikiError(f"{error} The facts are stored, and wait for it.") from error
            if (wiki, page) in owed:
                unrendered = [fact_id for ids in owed.values() for fact_id in ids]
                outcome = _withdraw(engine, change, unrendered, entries)
                raise WikiError(f"{error} {outcome}") from error
            log.warning("%s The change itself is stored.", error)
        owed.pop((wiki, page), None)


def _withdraw(engine: Engine, failed: Change, ids: list[str], entries: list[Entry]) -> str:
    """Retire new facts whose page could not be written, and put back what they superseded."""
    with engine.store.writing() as transaction:
        change = Change(transaction, failed.name)
        skips = transaction.journal(JournalQuery(readers=None, about=ids, actions=["skipped"]))
        relied_on = {skip.other_id for skip in skips}
        for fact in transaction.facts(FactQuery(readers=None, ids=ids, statuses=["active"])):
            if fact.id not in relied_on:
                values = {"status": "forgotten", "decay_reason": PAGE_WRITE_FAILED}
                change.update(fact, "forgotten", values, PAGE_WRITE_FAILED)
        withdrawn = set(change.updated)
        for fact in transaction.facts(FactQuery(readers=None, ids=list(failed.updated))):
            if fact.status == "superseded" and fact.superseded_by in withdrawn:
                change.put_back(fact, PAGE_WRITE_FAILED)
        change.flush()
    entries += change.entries
    if len(withdrawn) < len(ids):
        return "A fact that a later repeat relies on stays stored, and waits for its page."
    return "What was meant for that page was not kept."


def _as_json(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.isoformat()
    return list(value) if isinstance(value, tuple) else value
