"""Importing a folder of notes, which is left as it is."""

import logging
import os
from collections.abc import Callable

from attrs import evolve

from mwe_core.dedup.matcher import Matcher
from mwe_core.model.errors import InvalidInput
from mwe_core.model.facts import Claim, clean_kind
from mwe_core.model.results import Imported, Problem, Refusal
from mwe_core.notes.folder import NoteFolder
from mwe_core.notes.note import Note
from mwe_core.operations.actor import Actor
from mwe_core.operations.change import PAGE_WRITE_FAILED, changing, reading
from mwe_core.operations.engine import Engine
from mwe_core.operations.importing import Row, import_rows
from mwe_core.operations.tending.former_ids import with_former_ids
from mwe_core.operations.tending.intake import Intake, claim_of, facts_by_key, unfit
from mwe_core.operations.tending.noted import mend_cycles
from mwe_core.operations.tending.past import Pasts
from mwe_core.operations.tending.purged import Purged
from mwe_core.operations.tending.versions import of_note
from mwe_core.seams import FactQuery

_PURGED = "a fact from a note of this id or file name was purged. Delete it, or rename it"
_RETIRED_SINCE = "it is retired, but its fact is current. Retire that too, or use `mwe sync`"

Texts = dict[str, set[str]]

log = logging.getLogger("mwe")


def import_notes(
    engine: Engine,
    user: str,
    folder: str | os.PathLike[str],
    defaults: Claim,
    matcher: Matcher | None,
    progress: Callable[[int], None],
) -> Imported:
    """Current notes are captured like rows. Superseded ones then come in as their history."""
    found, problems = NoteFolder(folder).read()
    kind = clean_kind(defaults.kind or "memory")
    with reading(engine, user) as actor:
        wiki = actor.wiki(defaults.wiki).name
        purged = Purged.load(actor, wiki)
        known, current = _texts_by_note(actor, wiki)
    notes = {
        one.id: one.completed(kind, known.get(one.id, ()))
        for one in with_former_ids(found, known.get)
    }
    mend_cycles(notes)
    rows: list[Row] = []
    superseded: list[tuple[Note, Claim]] = []
    skipped = 0
    passed_over: dict[str, list[str]] = {}
    for number, note in enumerate(notes.values()):
        texts = known.get(note.id)
        is_in = texts and note.text in texts
        is_purged = any(map(purged.anywhere, note.ids)) if texts is None else purged.here(note.id)
        try:
            clean_kind(note.kind or "")
            if note.is_retired and note.text in current.get(note.id, ()):
                problems.append(Problem(note.path, _RETIRED_SINCE))
            elif reason := unfit(note):
                passed_over.setdefault(reason, []).append(note.path)
                skipped += 1
            elif is_purged and not is_in:
                problems.append(Problem(note.path, _PURGED))
            elif is_in or (texts is not None and note.is_retired):
                skipped += 1
            elif note.is_retired:
                superseded.append((note, claim_of(note, defaults)))
            else:
                rows.append((number, claim_of(note, defaults)))
        except InvalidInput as error:
            problems.append(Problem(note.path, str(error)))
    for reason, names in passed_over.items():
        log.warning("Passed over %s %s, such as %r.", f"{len(names):,}", reason, names[0])
    result = import_rows(engine, user, rows, defaults, matcher, progress)
    with reading(engine, user) as actor:
        intake = Intake(engine, actor, facts_by_key(actor, wiki, purged))
        history = [intake.add(note.path, claim, of_note(note)) for note, claim in superseded]
    if any(history):
        intake.prepare()
        with changing(engine, user) as change:
            intake.commit(change)
    paths = [note.path for note in notes.values()]
    problems += intake.problems
    refusals = [Refusal(0, "InvalidInput", one.reason, one.name) for one in problems]
    refusals += [evolve(one, line=0, path=paths[one.line]) for one in result.refusals]
    captured = result.captured + sum(map(bool, history))
    return Imported(
        captured, result.skipped + skipped, result.refused + len(problems), tuple(refusals)
    )


def _texts_by_note(actor: Actor, wiki: str) -> tuple[Texts, Texts]:
    """The texts that each note has had in the wiki, as far as the actor may read them, and
    those that are current.

    Earlier and skipped ones too, or an old copy would bring back what was corrected or forgotten.
    """
    found = actor.transaction.facts(FactQuery(readers=None, wiki=wiki))
    facts = [fact for fact in found if fact.text and fact.decay_reason != PAGE_WRITE_FAILED]
    pasts = Pasts(actor, facts)
    texts: Texts = {}
    current: Texts = {}
    for fact in facts:
        own = pasts.of(fact).texts if actor.principals & fact.readers else set()
        for note_id in {fact.id, fact.stable_id}:
            texts.setdefault(note_id, set()).update(own)
            if fact.status == "active" and own:
                current.setdefault(note_id, set()).add(fact.text.strip())
    return texts, current
