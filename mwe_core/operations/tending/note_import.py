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
from mwe_core.operations.change import changing, reading
from mwe_core.operations.engine import Engine
from mwe_core.operations.importing import Row, import_rows
from mwe_core.operations.tending.intake import Intake, claim_of, facts_by_key, unfit
from mwe_core.operations.tending.noted import mend_cycles
from mwe_core.operations.tending.versions import of_note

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
    notes = {note.id: note.for_a_wiki(kind) for note in found}
    mend_cycles(notes)
    with reading(engine, user) as actor:
        wiki = actor.wiki(defaults.wiki).name
        known = facts_by_key(actor, wiki)
    rows: list[Row] = []
    superseded: list[tuple[Note, Claim]] = []
    skipped = 0
    passed_over: dict[str, list[str]] = {}
    for number, note in enumerate(notes.values()):
        fact = known.get(note.id)
        is_in = fact and fact.text == note.text and not actor.principals.isdisjoint(fact.readers)
        try:
            clean_kind(note.kind or "")
            if reason := unfit(note):
                passed_over.setdefault(reason, []).append(note.path)
                skipped += 1
            elif is_in or (fact and note.is_retired):
                skipped += 1
            elif note.is_retired:
                superseded.append((note, claim_of(note, defaults)))
            else:  # An id stays with the first fact that had it.
                claim = claim_of(note, defaults)
                rows.append((number, evolve(claim, external_id=None) if fact else claim))
        except InvalidInput as error:
            problems.append(Problem(note.path, str(error)))
    for reason, names in passed_over.items():
        log.warning("Passed over %s %s, such as %r.", f"{len(names):,}", reason, names[0])
    result = import_rows(engine, user, rows, defaults, matcher, progress)
    with reading(engine, user) as actor:
        intake = Intake(engine, actor, facts_by_key(actor, wiki))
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
