"""The note of a fact that is not for the whole wiki. It gives the fact nothing and gets no text."""

from collections.abc import Collection

from mwe_core.model.facts import Fact
from mwe_core.model.names import GLOBAL
from mwe_core.operations.tending.past import Past
from mwe_core.operations.tending.versions import Combined, Mark, Version

_EDITED = "it was edited there and made private or forgotten here; the edit is kept as a new fact"


def note_for(
    key: str,
    fact: Fact,
    ours: Version,
    theirs: Version,
    base: Mark | None,
    past: Past,
    audience: Collection[str],
) -> Combined:
    """What the note should be: emptied, retired once its text is outdated, or as it is."""
    is_new_text = theirs.text not in past.texts and theirs.mark != base
    # Otherwise it was imported for one person alone, who does not speak for the folder.
    was_shared = base or key == fact.id or len(fact.readers) > 1
    if _was_withdrawn(fact, past, audience) or (was_shared and fact.status == "forgotten"):
        emptied = Version("", "forgotten", None, theirs.verified)
        return Combined(emptied, _EDITED, theirs.text) if is_new_text else Combined(emptied)
    if is_new_text or not was_shared:
        return Combined(theirs)
    if theirs.status == "active" and (ours.text, ours.status) != (theirs.text, "active"):
        return Combined(Version(theirs.text, "superseded", ours.successor, theirs.verified))
    if theirs.mark == base != ours.mark and ours.text == theirs.text:
        return Combined(ours._replace(verified=theirs.verified))
    return Combined(theirs)


def _was_withdrawn(fact: Fact, past: Past, audience: Collection[str]) -> bool:
    """Not if it was never theirs, as when the wiki has since been shared with someone new."""
    is_private = bool(past.left_out) and len(fact.readers) == 1
    return is_private or not past.left_out.isdisjoint((GLOBAL, *audience))
