"""The stated limits. Input past one is refused before any work is done."""

from mwe_core.model.errors import LimitExceeded

TEXT_BYTES = 256 * 1024
ROW_CHARACTERS = 8 * TEXT_BYTES  # Room for a whole text in JSON escapes.
JSON_ARRAY_CHARACTERS = 128 * 1024 * 1024
NOTE_BYTES = 8 * 1024 * 1024
FRONT_MATTER_MARKS = 5000
PAGE_BYTES = 256 * 1024 * 1024
PAGE_PATH_CHARACTERS = 200
LABEL_CHARACTERS = 200
NAME_CHARACTERS = 64
LIST_ITEMS = 1000
QUERY_TERMS = 1000
COMBINING_MARKS = 1000


def require_few_marks(text: str) -> None:
    """Unicode normalisation takes quadratic time over a run of combining marks."""
    if len(text) > COMBINING_MARKS and not text.isascii():
        import regex

        longest = max(map(len, regex.findall(r"[\p{M}\uff9e\uff9f]+", text)), default=0)
        require_within(longest, COMBINING_MARKS, "A run of combining marks", "characters")


def require_within(size: int, limit: int, what: str, unit: str) -> None:
    if size > limit:
        raise LimitExceeded(f"{what} is over the limit of {limit:,} {unit}. Split or shorten it.")
