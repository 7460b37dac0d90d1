"""Working out the version that each fact and its note should both have."""

from collections import Counter
from typing import Any

from mwe_core.dedup.survivors import cycle_breakers
from mwe_core.model.errors import InvalidInput
from mwe_core.model.facts import Claim, Fact
from mwe_core.model.names import GLOBAL, Wiki
from mwe_core.model.results import Problem
from mwe_core.notes.folder import NoteFolder
from mwe_core.notes.note import Note
from mwe_core.operations.actor import Actor
from mwe_core.operations.engine import Engine
from mwe_core.operations.tending import outflow
from mwe_core.operations.tending.intake import Intake, claim_of, unfit
from mwe_core.operations.tending.ledger import Ledger
from mwe_core.operations.tending.versions import Version, combine, of_fact, of_note
from mwe_core.seams import JournalQuery, Standing

_EDITED_AND_HIDDEN = "it was edited there and made private here; the edit is kept as a new fact"
_CHANGED_AND_HIDDEN = "it has changed, but its fact is not for the whole wiki. See `mwe share`"


class Exchange:
    def __init__(
        self, engine: Engine, actor: Actor, wiki: Wiki, ledger: Ledger, kind: str | None
    ) -> None:
        self._wiki, self._ledger = wiki, ledger
        self._audience = {wiki.owner, *wiki.shared_with}
        self._facts, notes, unreadable = ledger.changes(actor)
        self._notes = {key: note.for_a_wiki(kind) for key, note in notes.items()}
        self._unreadable = {problem.name for problem in unreadable}
        self._public = {fact.id: key for key, fact in self._facts.items() if self._is_public(fact)}
        self._wanted: dict[str, Version] = {}
        self._spare: dict[str, str] = {}
        self._withdrawn: set[str] = set()
        self.intake = Intake(engine, actor, self._facts)
        self.conflicts: list[Problem] = []
        self.problems = self.intake.problems
        self.problems += unreadable
        self.passed_over: Counter[str] = Counter()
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
            self._weigh_hidden(actor, key, fact, note)
        elif note is None:
            if fact.status != "forgotten" or self._ledger.base(key):
                self._wanted[key] = self._ours(fact)
            else:
                self._ledger.unsettled.discard(key)
        else:
            ours, theirs, base = self._ours(fact), of_note(note), self._ledger.base(key)
            if not base and ours.text != theirs.text and theirs.text in _past(actor, fact, "text"):
                base = theirs.mark  # A new clone that is behind must not undo a correction.
            self._wanted[key], conflict, spare = combine(ours, theirs, base)
            if conflict:
                self.conflicts.append(Problem(note.path, conflict))
            if spare:
                self._spare[key] = spare

    def _weigh_hidden(self, actor: Actor, key: str, fact: Fact, note: Note | None) -> None:
        """A fact that is not for the whole wiki takes nothing from a note, and sends no text."""
        if fact.status == "active" and not actor.principals.isdisjoint(fact.readers):
            self._ledger.withheld.add(key)
        if note is None or not (theirs := of_note(note)).text:
            self._ledger.unsettled.discard(key)
            return
        revoked = set().union(*_past(actor, fact, "allow")) - fact.readers
        base = self._ledger.base(key)
        # Not if it was never theirs, as when the wiki has since been shared with someone new.
        if not revoked.isdisjoint((GLOBAL, *self._audience)):
            self._wanted[key] = Version("", "forgotten", None, theirs.verified)
            self._withdrawn.add(key)
            texts = fact.text.strip(), *_past(actor, fact, "text")
            if theirs.text not in texts and theirs.mark != base:
                self._spare[key] = theirs.text
                self.conflicts.append(Problem(note.path, _EDITED_AND_HIDDEN))
        elif base and theirs.mark != base:
            self.problems.append(Problem(note.path, _CHANGED_AND_HIDDEN))
        else:
            self._ledger.unsettled.discard(key)

    def _receive(self, key: str) -> None:
        fact, note, wanted = self._facts.get(key), self._notes.get(key), self._wanted[key]
        name = note.path if note else key
        if fact is None and note:
            try:
                fact = self.intake.add(name, claim_of(note, Claim("", self._wiki.name)), wanted)
            except InvalidInput as error:
                self.problems.append(Problem(name, str(error)))
        elif fact and key not in self._withdrawn and wanted != self._ours(fact):
            fact = fact if self.intake.revise(name, fact, wanted) else None
        if fact is None:
            del self._wanted[key]
            return
        self._facts[key] = fact
        self._ledger.know(key, fact)
        if key in self._spare:
            version = Version(self._spare[key], "active", None, None)
            readers = (None, None) if key in self._withdrawn else (fact.owner, fact.allow)
            claim = Claim(version.text, fact.wiki, None, fact.kind, *readers)
            if spare := self.intake.add(name, claim, version, beside=fact):
                self._facts[spare.id], self._wanted[spare.id] = spare, version
                self._ledger.unsettled.add(spare.id)
                self._ledger.know(spare.id, spare)
            else:
                del self._wanted[key]  # The note keeps the text that the wiki would not take.
        if note:
            self._ledger.agree(key, note.path, of_note(note).mark)

    def send(self, folder: NoteFolder) -> int:
        sent = 0
        for key, wanted in self._wanted.items():
            fact, note = self._facts[key], self._notes.get(key)
            path = note.path if note else self._ledger.path(key) or outflow.default_path(key, fact)
            if path in self._unreadable:
                continue
            if not (note and of_note(note) == wanted):
                try:
                    if note:
                        folder.write(path, outflow.revised_note(note, fact, wanted), note.source)
                    else:
                        folder.write(path, outflow.new_note(key, fact, wanted), None)
                except InvalidInput as error:
                    self.problems.append(Problem(path, str(error)))
                    continue
                self._ledger.agree(key, path, wanted.mark)
                self._ledger.wrote(key, path)
                sent += 1
            if not self._awaits_its_successor(fact, wanted):
                self._ledger.unsettled.discard(key)
        return sent

    def _awaits_its_successor(self, fact: Fact, wanted: Version) -> bool:
        """Its note has not come yet, or it is private for now."""
        if wanted.successor:
            return wanted.successor not in self._facts
        return wanted.status == "superseded" and fact.superseded_by is not None

    def _is_public(self, fact: Fact) -> bool:
        return GLOBAL in fact.allow or fact.readers.issuperset(self._audience)

    def _ours(self, fact: Fact) -> Version:
        return of_fact(fact, self._public.get(fact.superseded_by or ""))

    def _standing(self, key: str) -> Standing:
        return self._notes[key].standing if key in self._notes else Standing.of(self._facts[key])


def _past(actor: Actor, fact: Fact, field: str) -> list[Any]:
    """The values that a fact's text or allow list has had."""
    query = JournalQuery(readers=None, about=[fact.id], actions=["edited", "shared"])
    befores = (entry.before or {} for entry in actor.transaction.journal(query))
    values = (before[field] for before in befores if field in before)
    return [value.strip() if isinstance(value, str) else value for value in values]
