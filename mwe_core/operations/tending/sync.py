"""A two-way exchange between a wiki and a folder of notes, against the state at the last one."""

import os
from collections import Counter
from collections.abc import Mapping
from typing import Any

from mwe_core.dedup.survivors import cycle_breakers
from mwe_core.model.errors import InvalidInput
from mwe_core.model.facts import Claim, Fact, clean_kind
from mwe_core.model.names import GLOBAL, Wiki
from mwe_core.model.results import Problem, Synced
from mwe_core.notes.folder import NoteFolder
from mwe_core.notes.note import Note
from mwe_core.operations.actor import Actor
from mwe_core.operations.bulk import collector_paused
from mwe_core.operations.change import PAGE_WRITE_FAILED, changing, reading
from mwe_core.operations.engine import Engine
from mwe_core.operations.lookup import KEPT
from mwe_core.operations.tending import outflow
from mwe_core.operations.tending.collection import BUSY
from mwe_core.operations.tending.intake import Intake, claim_of, unfit
from mwe_core.operations.tending.versions import Version, combine, of_fact, of_note
from mwe_core.seams import FactQuery, Standing

# By folder and wiki: each stable id's path, and the mark of the version that both sides had.
_LAST_SYNC = "syncs"


def sync(
    engine: Engine,
    user: str,
    path: str | os.PathLike[str],
    name: str | None,
    private: bool,
    kind: str | None,
) -> Synced:
    folder = NoteFolder(path, create=True)
    kind = None if kind is None else clean_kind(kind)
    with reading(engine, user) as actor:
        wiki = actor.wiki(name)
    if wiki.owner.startswith("user:") and not wiki.shared_with and not private:
        raise InvalidInput(
            f"The wiki {wiki.name!r} is shared with nobody, and a sync would copy it to a folder "
            "that others may read. Name a shared one with --wiki, or confirm with --private."
        )
    record = f"{wiki.name} {folder.root}"
    with (
        engine.sole_pass() as store_is_ours,
        folder.sole_pass() as folder_is_ours,
        collector_paused(),
    ):
        if not (store_is_ours and folder_is_ours):
            return Synced(skipped=BUSY)
        notes, problems = folder.read()
        by_id = {note.id: note._replace(kind=note.kind or kind) for note in notes}
        while True:
            with reading(engine, user) as actor:
                last = actor.transaction.record(_LAST_SYNC, record) or {}
                exchange = Exchange(engine, actor, wiki, by_id, last)
            exchange.intake.prepare()
            with changing(engine, user) as change:
                if exchange.intake.is_current(change):
                    received = exchange.intake.commit(change)
                    change.transaction.put_record(_LAST_SYNC, record, exchange.state)
                    break
        # If it is killed from here on, the next sync finds that only the wiki has changed.
        sent = exchange.send(folder, {problem.name for problem in problems})
        if sent:
            with engine.store.writing() as transaction:
                transaction.put_record(_LAST_SYNC, record, exchange.state)
    return Synced(
        received,
        sent,
        exchange.withheld,
        tuple(exchange.conflicts),
        (*problems, *exchange.intake.problems, *exchange.problems),
        dict(exchange.passed_over),
        tuple(exchange.mended),
    )


def facts_by_stable_id(actor: Actor, wiki: str) -> dict[str, Fact]:
    """Hidden ones too, or a note would bring back as new a fact that has been made private."""
    facts = actor.transaction.facts(FactQuery(readers=None, wiki=wiki, statuses=KEPT))
    return {fact.stable_id: fact for fact in facts if fact.decay_reason != PAGE_WRITE_FAILED}


class Exchange:
    """Works out the version that each fact and its note should both have."""

    def __init__(
        self,
        engine: Engine,
        actor: Actor,
        wiki: Wiki,
        notes: Mapping[str, Note],
        last: Mapping[str, Any],
    ) -> None:
        self._wiki, self._notes = wiki, notes
        self._facts = facts_by_stable_id(actor, wiki.name)
        self._public = {fact.id: key for key, fact in self._facts.items() if self._is_public(fact)}
        self._wanted: dict[str, Version] = {}
        self._spare: dict[str, str] = {}
        self.state = dict(last)
        self.intake = Intake(engine, actor, self._facts)
        self.conflicts: list[Problem] = []
        self.problems: list[Problem] = []
        self.passed_over: Counter[str] = Counter()
        self.withheld = 0
        for key in sorted(self._facts.keys() | notes.keys()):
            self._weigh(actor, key)
        successors = {key: one.successor for key, one in self._wanted.items() if one.successor}
        self.mended = cycle_breakers(successors, self._standing)
        for key in self.mended:
            self._wanted[key] = self._wanted[key]._replace(status="active", successor=None)
        for key in list(self._wanted):
            self._receive(key)

    def _weigh(self, actor: Actor, key: str) -> None:
        fact, note = self._facts.get(key), self._notes.get(key)
        if fact is None:
            if note and (reason := unfit(note)):
                self.passed_over[reason] += 1
            elif note:
                self._wanted[key] = of_note(note)
        elif fact.id not in self._public and not (note and fact.status == "forgotten"):
            self.withheld += fact.status == "active" and not actor.principals.isdisjoint(
                fact.readers
            )
        elif note is None:
            if fact.status != "forgotten" or key in self.state:
                self._wanted[key] = self._ours(fact)
        else:
            base = self.state[key][1:] if key in self.state else None
            self._wanted[key], conflict, spare = combine(self._ours(fact), of_note(note), base)
            if conflict:
                self.conflicts.append(Problem(note.path, conflict))
            if spare:
                self._spare[key] = spare

    def _receive(self, key: str) -> None:
        fact, note, wanted = self._facts.get(key), self._notes.get(key), self._wanted[key]
        name = note.path if note else key
        if fact is None and note:
            try:
                fact = self.intake.add(name, claim_of(note, Claim("", self._wiki.name)), wanted)
            except InvalidInput as error:
                self.problems.append(Problem(name, str(error)))
        elif fact and wanted != self._ours(fact) and not self.intake.revise(name, fact, wanted):
            fact = None
        if fact is None:
            del self._wanted[key]
            return
        self._facts[key] = fact
        if key in self._spare:
            version = Version(self._spare[key], "active", None, None)
            claim = Claim(version.text, fact.wiki, None, fact.kind, fact.owner, fact.allow)
            if spare := self.intake.add(name, claim, version, beside=fact):
                self._facts[spare.id], self._wanted[spare.id] = spare, version
            else:
                del self._wanted[key]  # The note keeps the text that the wiki would not take.
        if note:
            self.state[key] = [note.path, *of_note(note).mark]

    def send(self, folder: NoteFolder, unreadable: set[str]) -> int:
        sent = 0
        for key, wanted in self._wanted.items():
            fact, note = self._facts[key], self._notes.get(key)
            path = note.path if note else self.state.get(key, [outflow.default_path(fact)])[0]
            if path in unreadable or (note and of_note(note) == wanted):
                continue
            try:
                if note:
                    folder.write(path, outflow.revised_note(note, fact, wanted), note.source)
                else:
                    folder.write(path, outflow.new_note(fact, wanted), None)
            except InvalidInput as error:
                self.problems.append(Problem(path, str(error)))
            else:
                self.state[key] = [path, *wanted.mark]
                sent += 1
        return sent

    def _is_public(self, fact: Fact) -> bool:
        audience = (self._wiki.owner, *self._wiki.shared_with)
        return GLOBAL in fact.allow or fact.readers.issuperset(audience)

    def _ours(self, fact: Fact) -> Version:
        return of_fact(fact, self._public.get(fact.superseded_by or ""))

    def _standing(self, key: str) -> Standing:
        return self._notes[key].standing if key in self._notes else Standing.of(self._facts[key])
