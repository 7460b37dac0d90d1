"""The notes in a folder, as a collection to consolidate."""

import logging
import re
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import date
from hashlib import sha256

from mwe_core.dedup.matcher import Matcher
from mwe_core.dedup.survivors import cycle_breakers
from mwe_core.model import times
from mwe_core.model.errors import FactNotFound, InvalidInput
from mwe_core.model.facts import WHOSE, clean_kind
from mwe_core.model.results import Merge, Problem, ReviewPair, Run, Undone
from mwe_core.notes import front_matter
from mwe_core.notes.folder import NoteFolder
from mwe_core.notes.note import Note
from mwe_core.notes.records import is_groups, is_run
from mwe_core.operations.tending.apart import Apart, clusters
from mwe_core.operations.tending.collection import MERGED_KINDS, Tally
from mwe_core.seams import Standing
from mwe_core.text.references import means_another_time, names_the_speaker

# A note of any other status yields only to one of the same.
_STRENGTH = {"accepted": 2, "active": 2, "proposed": 1, "draft": 1, "stale": 1}
# Notes made from one template may differ only in their file names.
_BOILERPLATE = re.compile(r"(?:\s++|#++ [^\n]*+|!\[\[[^\]\n]*+\]\]|[-*]|\[ \])*+")

log = logging.getLogger("mwe")


class NotedFacts:
    def __init__(self, folder: NoteFolder, kind: str | None) -> None:
        self.folder = folder
        self._kind = None if kind is None else clean_kind(kind)
        self._notes: dict[str, Note] = {}
        self._apart = Apart(())
        self.tally = Tally()

    def sole_pass(self) -> AbstractContextManager[bool]:
        return self.folder.sole_pass()

    def load(self) -> list[Note]:
        notes, self.tally.problems = self.folder.read()
        titled = {note.id: note.completed(self._kind) for note in notes}
        self._notes = {note.id: note._replace(kind=note.kind or self._kind) for note in notes}
        self._apart = kept_apart(self.folder)
        self.tally.mended = mend_cycles(self._notes)
        usable = []
        for note in self._notes.values():
            if reason := _unfit(note):
                self.tally.passed_over[reason] += 1
            else:
                text, name = titled[note.id].text, titled[note.id].name_as_title
                usable.append(note._replace(text=text, name_as_title=name))
        return usable

    def standing(self, note: Note) -> Standing:
        return note.standing

    def age(self, note: Note) -> tuple[float, str]:
        return note.created.timestamp() if note.created else 0, note.id

    def lend_index(self, matcher: Matcher) -> str | None:
        return None

    def scope(self, note: Note) -> tuple[str]:
        return (note.kind or "",)

    def comparable(self, kept: Note, new: Note) -> bool:
        return not self._apart.holds(kept.id, new.id)

    def obstacle(self, kept: Note, new: Note) -> str | None:
        if kept.project != new.project:
            return f"the same, in {new.project or 'no project'} and {kept.project or 'no project'}"
        if kept.status != new.status and _STRENGTH.get(kept.status, 0) < _STRENGTH.get(
            new.status, 9
        ):
            return f"the same, but {new.status} does not yield to {kept.status}"
        if len({one.name_as_title.casefold() for one in (kept, new) if one.name_as_title}) > 1:
            return "the same, under another name"
        if _users(kept) != _users(new):
            return "the same, of another user"
        if (kept.valid_from, kept.valid_to) != (new.valid_from, new.valid_to):
            return "the same, for another time"
        return _shift(kept.text, kept, new) or _shift(new.text, kept, new)

    def loss(self, survivor: Note, loser: Note) -> str | None:
        weaker = _STRENGTH.get(survivor.status, 0) < _STRENGTH.get(loser.status, 0)
        return f"{loser.status} does not yield to {survivor.status}" if weaker else None

    def apply(
        self, run_id: str, merges: Sequence[Merge], review: Sequence[ReviewPair]
    ) -> Sequence[Merge]:
        wanted = dict.fromkeys(self.tally.mended, None) | {m.id: m.survivor for m in merges}
        edits = {}
        for note_id, survivor in wanted.items():
            try:
                edits[note_id] = _with_successor(self._notes[note_id], survivor)
            except InvalidInput as error:
                self.tally.problems.append(Problem(self._notes[note_id].path, str(error)))
        # The record comes first, so that a run that is killed can still be undone.
        if undoable := [merge for merge in merges if merge.id in edits]:
            steps = [self._undo_step(merge, edits[merge.id]) for merge in undoable]
            self.folder.remember(f"runs/{run_id}", {"at": times.now().isoformat(), "steps": steps})
        for note_id, source in list(edits.items()):
            note = self._notes[note_id]
            try:
                self.folder.write(note.path, source, note.source)
            except InvalidInput as error:
                self.tally.problems.append(Problem(note.path, str(error)))
                del edits[note_id]
        return [merge for merge in merges if merge.id in edits]

    def runs(self) -> list[Run]:
        runs = []
        for run_id in self.folder.remembered("runs"):
            try:
                if run := self.folder.recall(f"runs/{run_id}", is_run):
                    runs.append(Run(run_id, times.moment(run["at"]), len(run["steps"])))
            except InvalidInput as error:
                log.warning("%s It was passed over.", error)
        return runs

    def undo(self, run_id: str) -> Undone:
        steps = (self.folder.recall(f"runs/{run_id}", is_run) or {}).get("steps", ())
        self._keep_apart(clusters((step["id"], step["survivor"]) for step in steps))
        restored, left_alone = [], []
        for step in steps:
            source = self.folder.source(step["path"])
            try:
                if source is not None and _digest(source) == step["after"]:
                    old = step["head"] + front_matter.split(source)[1]
                    self.folder.write(step["path"], old, source)
                    restored.append(step["id"])
                elif source is None or _digest(source) != step["before"]:
                    raise InvalidInput("it has changed since")
            except InvalidInput as error:
                left_alone.append(Problem(step["path"], str(error)))
        return Undone(run_id, tuple(restored), tuple(left_alone))

    def find(self, name: str) -> Note:
        if not self._notes:
            self.load()
        notes = [note for note in self._notes.values() if not note.is_retired]
        found = [note for note in notes if name in (note.id, note.path)]
        found = found or [note for note in notes if name and note.id.endswith(name)]
        if len(found) != 1:
            raise FactNotFound(f"{name[:80]!r} does not name one current note. See `mwe review`.")
        return found[0]

    def keep_both(self, one: Note, other: Note) -> None:
        self._keep_apart([[one.id, other.id]])

    def retire(self, loser: Note, survivor: Note, duplicate: bool) -> None:
        try:
            self.folder.write(loser.path, _with_successor(loser, survivor.id), loser.source)
        except InvalidInput as error:
            raise InvalidInput(f"{loser.path} was left alone: {error}.") from error

    def _keep_apart(self, groups: list[list[str]]) -> None:
        known = self.folder.recall("apart", is_groups) or []
        self.folder.remember("apart", known + groups)

    def _undo_step(self, merge: Merge, after: str) -> Mapping[str, str]:
        note = self._notes[merge.id]
        return {
            "id": note.id,
            "survivor": merge.survivor,
            "path": note.path,
            "head": front_matter.split(note.source)[0],
            "before": _digest(note.source),
            "after": _digest(after),
        }


def kept_apart(folder: NoteFolder) -> Apart:
    return Apart(folder.recall("apart", is_groups) or ())


def mend_cycles(notes: dict[str, Note]) -> list[str]:
    """Make one note of each ring active again, in memory. Returns their ids."""
    successors = {
        note.id: note.superseded_by
        for note in notes.values()
        if note.status == "superseded" and note.superseded_by
    }
    mended = cycle_breakers(successors, lambda note_id: notes[note_id].standing)
    for note_id in mended:
        note = notes[note_id]
        notes[note_id] = note._replace(status=note.status_in_force, superseded_by=None)
    return mended


def _users(note: Note) -> set[str]:
    topics = map(str.casefold, note.tags)
    return {topic for topic in topics if topic.startswith(WHOSE)}


def _shift(text: str, one: Note, other: Note) -> str | None:
    """How a text's meaning would shift between the two notes' authors or days, if at all."""
    authors = {(note.author or "").casefold() for note in (one, other)}
    if len(authors) > 1 and names_the_speaker(text):
        return "the same words, said by someone else"
    days = [times.day(note.valid_from or note.created) or date.min for note in (one, other)]
    return "the same words, said on another day" if means_another_time(text, *days) else None


def _unfit(note: Note) -> str | None:
    if note.is_retired:
        return f"already {note.status}"
    if note.kind not in MERGED_KINDS:
        return f"of kind {note.kind}" if note.kind else "of no kind (say which with --kind)"
    if _BOILERPLATE.fullmatch(note.text):
        return "with no text but headings and embeds"
    return None


def _with_successor(note: Note, successor: str | None) -> str:
    status = "superseded" if successor else note.status
    return front_matter.changed(note.source, {"status": status, "superseded_by": successor})


def _digest(source: str) -> str:
    return sha256(source.encode()).hexdigest()
