"""Working out the version that each fact and its note should both have."""

from collections import Counter
from functools import partial

from attrs import evolve

from mwe_core.dedup.survivors import cycle_breakers
from mwe_core.home.formatting import KnownTexts
from mwe_core.model.errors import InvalidInput
from mwe_core.model.facts import Claim, Fact
from mwe_core.model.names import GLOBAL, Wiki
from mwe_core.model.results import Problem
from mwe_core.notes import revisions
from mwe_core.notes.note import Note
from mwe_core.operations.actor import Actor
from mwe_core.operations.engine import Engine
from mwe_core.operations.tending import outflow, withheld
from mwe_core.operations.tending.intake import Intake, claim_of, unfit
from mwe_core.operations.tending.ledger import Ledger
from mwe_core.operations.tending.noted import kept_apart
from mwe_core.operations.tending.old_copies import OLD_COPY, combine_unless_old
from mwe_core.operations.tending.past import Past, Pasts, looks_formatted
from mwe_core.operations.tending.versions import Combined, Version, of_fact, of_note
from mwe_core.seams import JournalQuery, Standing
from mwe_core.text.authors import author_topics

_CHANGED_AND_HIDDEN = "it has changed, but its fact is not for the whole wiki. See `mwe share`"
_FORMATTED = "its markup or spacing changed in its note, perhaps by a formatter"
_PURGED = "a fact from this note was purged. Delete it, or give it another id and file name"


class Exchange:
    def __init__(
        self, engine: Engine, actor: Actor, wiki: Wiki, ledger: Ledger, kind: str | None
    ) -> None:
        self._engine, self._wiki, self._ledger = engine, wiki, ledger
        self._purged = ledger.purged
        self._audience = {wiki.owner, *wiki.shared_with}
        self._facts, notes, unreadable = ledger.changes(actor)
        self._pasts = Pasts(actor, self._facts.values())
        self._notes = {key: self._as_read(note, kind) for key, note in notes.items()}
        self._unreadable = {problem.name for problem in unreadable}
        self._public = {fact.id: key for key, fact in self._facts.items() if self._is_public(fact)}
        self._wanted: dict[str, Version] = {}
        self._spare: dict[str, str] = {}
        self._held: dict[str, str] = {}
        self._hidden: set[str] = set()
        self._to_empty: list[Note] = []
        self._revisions: dict[str, int] = {}
        self.intake = Intake(engine, actor, self._facts)
        self._conflicts: dict[str, Problem] = {}
        self.problems = self.intake.problems
        self.problems += unreadable
        self.passed_over: Counter[str] = Counter()
        for key in sorted(self._facts.keys() | notes.keys()):
            self._weigh(actor, key)
        successors = {key: one.successor for key, one in self._wanted.items() if one.successor}
        self.mended = cycle_breakers(successors, self._standing)
        for key in self.mended:
            self._wanted[key] = self._wanted[key]._replace(status="active", successor=None)
            if self._conflicts.get(key) and self._conflicts[key].reason == OLD_COPY:
                del self._conflicts[key]  # A consolidation had mended the ring in the same way.
        self.conflicts = list(self._conflicts.values())
        for key in list(self._wanted):
            self._receive(key)

    def _as_read(self, note: Note, kind: str | None) -> Note:
        successor = note.superseded_by
        if successor and successor not in self._facts and self._purged.anywhere(successor):
            note = note._replace(superseded_by=None)
        if note.id not in self._facts:
            return note.completed(kind)
        past = self._pasts.of(self._facts[note.id])
        note = note.completed(kind, past.texts)
        if note.text not in past.texts and self._is_changed_by_hand(note, past):
            for text in (past.present, *sorted(past.texts)):
                if note.text in KnownTexts([text]):  # Only its layout differs.
                    return note._replace(text=text)
        return note

    def _is_changed_by_hand(self, note: Note, past: Past) -> bool:
        seen = (
            self._ledger.seen(note.id).revision if self._ledger.base(note.id) else past.revision()
        )
        return note.revision <= seen

    def _weigh(self, actor: Actor, key: str) -> None:
        fact, note = self._facts.get(key), self._notes.get(key)
        if fact is None:
            if note and (purged_id := next(filter(self._purged.anywhere, note.ids), None)):
                self._weigh_purged(note._replace(id=purged_id))
            elif note and (reason := unfit(note)):
                self.passed_over[reason] += 1
            elif note:
                self._wanted[key] = of_note(note)
        elif fact.id not in self._public:
            self._weigh_hidden(actor, key, fact, note)
        elif note:
            self._weigh_both(key, fact, note)
        elif fact.status != "forgotten" or self._ledger.base(key):
            self._wanted[key] = self._ours(fact)
        else:
            self._ledger.unsettled.discard(key)
        if fact and note and key in self._wanted and self._may_be_purged(actor, key, fact, note):
            del self._wanted[key]
            self._conflicts.pop(key, None)
            self.problems.append(Problem(note.path, _PURGED))

    def _weigh_purged(self, note: Note) -> None:
        """A file that only has the same name may hold something new, and is not emptied."""
        is_its_note = note.fields.get("id") == note.id or self._ledger.is_as_when_purged(note)
        if (
            note.text
            and is_its_note
            and self._purged.here(note.id)
            and not outflow.was_purged(note)
        ):
            self._to_empty.append(note)
        elif note.text:
            self.problems.append(Problem(note.path, _PURGED))

    def _may_be_purged(self, actor: Actor, key: str, fact: Fact, note: Note) -> bool:
        """Whether a text that is new to the fact may be that of another one, from this note."""
        if not self._purged.ids or of_note(note).text in ("", *self._pasts.of(fact).texts):
            return False
        query = JournalQuery(readers=None, about=[fact.id], actions=["similar"])
        is_kept_aside = key in self._spare or key in self._held
        return bool(self._purged.here(key)) or any(
            entry.fact_id in self._purged.ids and entry.similarity is None
            for entry in (actor.transaction.journal(query) if is_kept_aside else ())
        )

    def _weigh_both(self, key: str, fact: Fact, note: Note) -> None:
        ours, theirs, base = self._ours(fact), of_note(note), self._ledger.base(key)
        seen, past = self._ledger.seen(key), self._pasts.of(fact)
        start = past.version_marked(base) or ours
        if (
            theirs.text not in past.texts
            and looks_formatted(start.text, theirs.text)
            and self._is_changed_by_hand(note, past)
        ):
            self._held[key], theirs = theirs.text, theirs._replace(text=start.text)
            self._conflicts[key] = Problem(note.path, f"{_FORMATTED}. See `mwe review`")
        is_undo = partial(self._is_put_back, note, ours, theirs)
        combined = combine_unless_old(ours, theirs, base, note.revision, seen, past, is_undo)
        self._want(key, note, combined)

    def _want(self, key: str, note: Note, combined: Combined) -> None:
        self._wanted[key] = combined.version
        if combined.conflict:
            self._conflicts[key] = Problem(note.path, combined.conflict)
        if combined.spare_text:
            self._spare[key] = combined.spare_text

    def _is_put_back(self, note: Note, ours: Version, theirs: Version) -> bool:
        """By hand, or by `mwe undo --notes`, which gives back every byte as an old copy would."""
        if not (ours.successor and ours.text == theirs.text):
            return False
        if note.superseded_by == ours.successor:
            return True
        matcher = self._engine.matcher()
        pairs = matcher.nominate(ours.text, {self._facts[ours.successor].text: True})
        if any(verdict.duplicate for verdict in matcher.judge(pairs)):
            return True
        return kept_apart(self._ledger.folder).holds(note.id, ours.successor)

    def _weigh_hidden(self, actor: Actor, key: str, fact: Fact, note: Note | None) -> None:
        is_readable = not actor.principals.isdisjoint(fact.readers)
        if fact.status == "active" and is_readable:
            self._ledger.withheld.add(key)
        if note is None or not (theirs := of_note(note)).text:
            self._ledger.unsettled.discard(key)
            return
        self._hidden.add(key)
        ours, past, base = self._ours(fact), self._pasts.of(fact), self._ledger.base(key)
        combined = withheld.note_for(key, fact, ours, theirs, base, past, self._audience)
        is_unknown = is_readable and theirs.text not in past.texts
        if combined.version != theirs:
            self._want(key, note, combined)
        elif theirs.mark not in (base, ours.mark) and (base or is_unknown):
            self.problems.append(Problem(note.path, _CHANGED_AND_HIDDEN))
        elif not self._awaits_its_successor(fact, theirs):
            self._ledger.unsettled.discard(key)

    def _receive(self, key: str) -> None:
        fact, note, wanted = self._facts.get(key), self._notes.get(key), self._wanted[key]
        name = note.path if note else key
        if fact is None and note:
            try:
                fact = self.intake.add(name, claim_of(note, Claim("", self._wiki.name)), wanted)
            except InvalidInput as error:
                self.problems.append(Problem(name, str(error)))
        elif fact and key not in self._hidden:
            if wanted != self._ours(fact) and not self.intake.revise(name, fact, wanted):
                fact = None
            elif note and note.author:
                self.intake.name_author(fact, note.author, wanted.text)
        if (
            fact
            and key in self._held
            and not self.intake.hold(name, fact, self._held[key], _FORMATTED)
        ):
            fact = None
        if fact is None:
            del self._wanted[key]
            return
        self._revisions[key] = self._next_revision(key, wanted)
        self._facts[key] = fact
        self._ledger.know(key, fact)
        if key in self._spare and not self._add_spare(name, key, note and note.author):
            del self._wanted[key]  # The note keeps the text that the wiki would not take.
        elif note:
            self._ledger.agree(key, note.path, of_note(note).mark, note.revision)

    def _add_spare(self, name: str, key: str, author: str | None) -> bool:
        fact, version = self._facts[key], Version(self._spare[key], "active", None, None)
        topics = author_topics(author, version.text)
        claim = Claim(version.text, fact.wiki, kind=fact.kind, topics=topics)
        if key not in self._hidden:  # Else it is someone's own words to the wiki, and stays so.
            claim = evolve(claim, owner=fact.owner, allow=fact.allow)
        spare = self.intake.add(name, claim, version, beside=fact)
        if spare:
            self._ledger.unsettled.add(spare.id)
            self._ledger.know(spare.id, spare)
            if self._is_public(spare):
                self._facts[spare.id], self._wanted[spare.id] = spare, version
        return bool(spare)

    def _next_revision(self, key: str, wanted: Version) -> int:
        note, base = self._notes.get(key), self._ledger.base(key)
        present, seen = note.revision if note else 0, self._ledger.seen(key).revision
        past = self._pasts.of(self._facts[key]) if key in self._facts else None
        if note and of_note(note).mark == wanted.mark and present >= seen:
            start = past and present == seen and base != wanted.mark and past.version_marked(base)
            # A return that no sync wrote is marked now, for the other machines.
            is_return = past and start and past.goes_back(start, wanted)
            return revisions.after(present, True) if is_return else present
        if past is None or (wanted.mark == base and (note is None or present < seen)):
            return seen  # The note is put back as it was.
        start = of_note(note) if note else past.version_marked(base)
        revision = 0
        if start:
            # A change that is refused is outranked, or its machine would refuse ours in turn.
            is_doubtful = key in self._conflicts or past.is_doubtful(start, wanted)
            revision = revisions.after(max(present, seen), is_doubtful)
        # With no state to go by, it must still be above those of any copy that is older.
        return max(revision, seen if base else past.revision())

    def send(self) -> int:
        """Returns the number of notes that were written."""
        sent = 0
        for key, wanted in self._wanted.items():
            fact, note, revision = (
                self._facts[key],
                self._notes.get(key),
                self._revisions.get(key, 0),
            )
            path = note.path if note else self._ledger.path(key) or outflow.default_path(key, fact)
            if path in self._unreadable:
                continue
            is_sent = note and (of_note(note), note.revision) == (wanted, revision)
            if not is_sent or (note and outflow.missing_author(note, fact, wanted)):
                try:
                    if note:
                        source = outflow.revised_note(note, fact, wanted, revision)
                    else:
                        source = outflow.new_note(key, fact, wanted, revision)
                    self._ledger.folder.write(path, source, note.source if note else None)
                except InvalidInput as error:
                    self.problems.append(Problem(path, str(error)))
                    continue
                self._ledger.agree(key, path, wanted.mark, revision)
                self._ledger.wrote(key, path)
                sent += 1
            if not self._awaits_its_successor(fact, wanted):
                self._ledger.unsettled.discard(key)
        return sent + sum(map(self._empty, self._to_empty))

    def _empty(self, note: Note) -> bool:
        try:
            self._ledger.folder.write(note.path, outflow.purged_note(note), note.source)
        except InvalidInput as error:
            self.problems.append(Problem(note.path, str(error)))
            return False
        return True

    def _awaits_its_successor(self, fact: Fact, wanted: Version) -> bool:
        """Its note has not come yet, or it is private for now."""
        if wanted.successor:
            return wanted.successor not in self._facts
        is_linked = fact.superseded_by is not None and fact.superseded_by not in self._purged.ids
        return wanted.status == "superseded" and is_linked

    def _is_public(self, fact: Fact) -> bool:
        return GLOBAL in fact.allow or fact.readers.issuperset(self._audience)

    def _ours(self, fact: Fact) -> Version:
        return of_fact(fact, self._public.get(fact.superseded_by or ""))

    def _standing(self, key: str) -> Standing:
        return self._notes[key].standing if key in self._notes else Standing.of(self._facts[key])
