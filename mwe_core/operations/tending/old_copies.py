"""Telling an old copy of a note, which must undo nothing, from a return that someone meant.

Both hold an earlier version of the fact. But a sync raises a note's revision whenever it writes a
change, so a restore or an undo on another machine arrives with a revision that is new here.
"""

from typing import NamedTuple

from mwe_core.operations.tending.past import Past
from mwe_core.operations.tending.versions import Version


class Seen(NamedTuple):
    """The highest revision that a note is known to have had."""

    revision: int = 0
    is_shared: bool = True
    """Several versions may have had it, since a change by hand raises no revision."""


def is_old_copy(ours: Version, theirs: Version, revision: int, seen: Seen, past: Past) -> bool:
    """Whether a changed note is an earlier version of its fact, or was made from one."""
    if revision > seen.revision or (ours.text, ours.status) == (theirs.text, theirs.status):
        return False
    only_retires = not theirs.text or (theirs.text == ours.text and ours.status == "active")
    if revision == seen.revision:
        return seen.is_shared and not only_retires and (past.had(theirs) or _outdated(theirs, past))
    if past.had(theirs) or only_retires:
        return past.had(theirs)
    # A note with no revision may have been written afresh, by hand or by another tool.
    return revision > 0 or ours.status != "active" or past.is_nearer_than_the_present(theirs.text)


def _outdated(theirs: Version, past: Past) -> bool:
    """As a sync leaves the note of a fact whose edit it could not send."""
    return not theirs.successor and past.had(theirs._replace(status="active"))
