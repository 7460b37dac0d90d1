"""Telling an old copy of a note, which must undo nothing, from a return that someone meant.

Both hold an earlier version of the fact. But a sync raises a note's revision whenever it writes a
change, so a restore or an undo on another machine arrives with a revision that is new here.
"""

from collections.abc import Callable
from typing import NamedTuple

from mwe_core.operations.tending.past import Past
from mwe_core.operations.tending.versions import Combined, Mark, Version, combine

OLD_COPY = "it was an old copy, so the fact stands. To go back, use `mwe restore` or `mwe edit`"
_EDITED_OLD_COPY = "it was edited from an old copy; the fact stands, and each text is kept"
_OLD_END = "its valid_to was that of an old copy, so the fact's stands"
_WENT_BACK = "by its revision, another machine went back to an earlier version, which is taken"


class Seen(NamedTuple):
    """The highest revision that a note is known to have had."""

    revision: int = 0
    is_shared: bool = True
    """Several versions may have had it, since a change by hand raises no revision."""


def combine_unless_old(
    ours: Version,
    theirs: Version,
    base: Mark | None,
    revision: int,
    seen: Seen,
    past: Past,
    undoes_a_merge: Callable[[], bool],
) -> Combined:
    """As `combine`, but the fact stands against an old copy. `revision` is the note's."""
    wanted, conflict, spare = combine(ours, theirs, base)
    if theirs.mark not in (base, ours.mark):
        seen = seen if base else Seen(past.changes)
        is_behind = bool(base) and 0 < revision < seen.revision
        is_old = is_behind or _is_old_copy(ours, theirs, revision, seen, past)
        is_old = is_old and not (revision == seen.revision and undoes_a_merge())
        if theirs.text not in ("", *past.texts):
            if is_old if base else not ours.text:
                return Combined(ours, _EDITED_OLD_COPY, theirs.text)
        elif is_old:  # A new clone is often behind, and that is no news.
            conflict = OLD_COPY if base or theirs.status != "active" else None
            return Combined(ours._replace(verified=wanted.verified), conflict)
        elif not base and past.had(theirs) and theirs.text in ("", past.present):
            return Combined(theirs._replace(verified=wanted.verified), _WENT_BACK)
    has_other_end = ours.end and wanted.end not in (None, ours.end)
    if has_other_end and (revision < seen.revision or wanted.end in past.ends):
        return Combined(wanted._replace(end=ours.end), conflict or _OLD_END, spare)
    return Combined(wanted, conflict, spare)


def _is_old_copy(ours: Version, theirs: Version, revision: int, seen: Seen, past: Past) -> bool:
    """Whether a changed note is an earlier version of its fact, or was made from one."""
    if revision > seen.revision or (ours.text, ours.status) == (theirs.text, theirs.status):
        return False
    only_retires = not theirs.text or (theirs.text == ours.text and ours.status == "active")
    if revision == seen.revision:
        return seen.is_shared and not only_retires and (past.had(theirs) or _outdated(theirs, past))
    if past.had(theirs) or only_retires:
        return past.had(theirs)
    # It may have been written afresh, by hand or by a tool that drops the revision.
    return ours.status != "active" or past.is_nearer_than_the_present(theirs.text)


def _outdated(theirs: Version, past: Past) -> bool:
    """As a sync leaves the note of a fact whose edit it could not send."""
    return not theirs.successor and past.had(theirs._replace(status="active"))
