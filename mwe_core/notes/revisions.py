"""The two keys by which a note that a sync has changed differs from its old copies.

A count of all changes would differ between machines, and git could not merge it. So one key only
says that there was a change, and the other counts the few that would pass for an old copy. They
are apart so that one machine can set the first while another sets both.
"""

from collections.abc import Mapping
from itertools import pairwise

from mwe_core.notes import front_matter
from mwe_core.notes.front_matter import Value

_CHANGED, _COUNT = "mwe_changed", "mwe_revision"
_DIGITS = 9
_OFTEN_SET = {"title", "generated_title", "status", "superseded_by", "verified", "valid_to"}


def of(fields: Mapping[str, Value]) -> int:
    """Both keys as one number, which never falls."""
    count = str(fields.get(_COUNT))
    is_count = count.isdecimal() and len(count) <= _DIGITS
    return 2 * int(count) + 1 if is_count else int(fields.get(_CHANGED) == "true")


def after(revision: int, is_doubtful: bool) -> int:
    """That of a note after a change."""
    return (revision | 1) + 2 * is_doubtful


def written(source: str, revision: int) -> str:
    """Each key goes between lines that other changes leave alone, so that git can merge those."""
    if not revision:
        return source
    names = front_matter.fields(front_matter.split(source)[0])
    pairs = pairwise(["", *(name for name in names if name not in (_CHANGED, _COUNT))])
    places = [name for before, name in pairs if _OFTEN_SET.isdisjoint((before, name))]
    first, second, *_ = *places, "kind", "kind"
    source = front_matter.changed(source, {_CHANGED: True}, above=first)
    return front_matter.changed(source, {_COUNT: revision // 2 or None}, above=second)
