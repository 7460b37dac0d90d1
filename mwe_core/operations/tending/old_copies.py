"""Telling an old copy of a note, which must undo nothing, from a return that someone meant.

Both hold an earlier version of the fact. But a sync raises a note's revision when it writes a
return, so a restore or an undo on another machine arrives with a revision that is new here.
"""

from collections.abc import Callable, Sequence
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
    versions: Sequence[Mark] = ()
    """The marks of those that had it, or none if that is not known."""

    def may_have_had(self, version: Version, past: Past) -> bool:
        """Whether it may be from before the last change that raised no revision."""
        if version.text in past.texts and self.versions:
            return version.mark[:2] in self.versions
        return len(self.versions) != 1


def combine_unless_old(
    ours: Version,
    theirs: Version,
    base: Mark | None,
    revision: int,
    seen: Seen,
    past: Past,
    is_put_back: Callable[[], bool],
) -> Combined:
    """As `combine`, but the fact stands against an old copy. `revision` is the note's."""
    wanted, conflict, spare = combine(ours, theirs, base)
    if theirs.mark not in (base, ours.mark):
        seen = seen if base else Seen(past.revision())
        is_behind = bool(base) and 0 < revision < seen.revision
        is_old = is_behind or _is_old_copy(ours, theirs, base, revision, seen, past)
        is_old = is_old and not (revision == seen.revision and is_put_back())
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


def _is_old_copy(
    ours: Version, theirs: Version, base: Mark | None, revision: int, seen: Seen, past: Past
) -> bool:
    """Whether a changed note is an earlier version of its fact, or was made from one."""
    if revision > seen.revision or (ours.text, ours.status) == (theirs.text, theirs.status):
        return False
    if revision == seen.revision:
        start = past.version_marked(base) or ours
        return seen.may_have_had(theirs, past) and past.goes_back(start, theirs)
    only_retires = not theirs.text or (theirs.text == ours.text and ours.status == "active")
    if past.had(theirs) or only_retires:
        return past.had(theirs)
    # It may have been written afresh, by hand or by a tool that drops the revision.
    return ours.status != "active" or past.is_nearer_than_the_present(theirs.text)
