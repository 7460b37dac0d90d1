"""Whether a file's name is the title of a note that gives none."""

import re

from mwe_core.text.words import folded_words

# A letter, a counter, a UUID, a hash or a ULID. A date is none: it says when.
_MERE_ID = re.compile(
    r"[a-z]\d*|(?!(?:19|20)\d{6}$)\d+|(?=.*\d)(?=.*[a-fA-F])[\da-fA-F-]{8,}|\d[\dA-Z]{25}"
)
_CHOSEN_ID = re.compile(r"[a-z_-]+|[\w.-]*\d[\w.-]*", re.ASCII)
_LETTER = re.compile("[a-z]")
_COUNTER = re.compile(r"^0\d+[-_ ]")  # As decision records are numbered.


def is_title(name: str, text: str, kind: str | None, stated_id: str | None) -> bool:
    """Not if the note's first line says as much, or if the name is only an id.

    A note with no kind and no id is someone's own, as in an Obsidian vault, where any name
    counts that is more than a letter.
    """
    words = folded_words(_COUNTER.sub("", name))
    is_said = bool(words) and {*words} <= {*folded_words(text.partition("\n")[0])}
    if not (kind or stated_id):
        return not (_LETTER.fullmatch(name) or (is_said and text.startswith("# ")))
    is_chosen_id = name == stated_id and kind != "person" and _CHOSEN_ID.fullmatch(name)
    return not (is_said or is_chosen_id or _MERE_ID.fullmatch(name))
