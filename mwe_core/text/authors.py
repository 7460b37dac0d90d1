"""Recording who said a text, where someone else brings it into a wiki."""

from mwe_core.model.facts import AUTHOR
from mwe_core.model.limits import LABEL_CHARACTERS
from mwe_core.text.references import names_the_speaker


def author_topics(author: str | None, text: str) -> list[str]:
    """The topic that names the author, if the text says "I" or "we" and so depends on it."""
    is_needed = author and names_the_speaker(text, plural=True)
    return [f"{AUTHOR}{author}"[:LABEL_CHARACTERS]] if is_needed else []
