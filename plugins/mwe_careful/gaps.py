"""When the spacing and punctuation between the same words may differ."""

from collections.abc import Iterable
from typing import NamedTuple

import regex

from mwe_careful.text import Text
from mwe_careful.tokens import is_number
from mwe_careful.values import is_label, is_value
from mwe_core.text import STOP_WORDS

# What a mark can follow without becoming part of it, as it may of "hunter2", ":q" or "wq".
_PLAIN = regex.compile(
    r"""
      (?=.*[aeiouyAEIOUY\P{ASCII}]) (?!.*\p{Ll}\p{Lu}) \p{L}[\p{L}\p{M}'-]*+
    | \p{Sc}?[-+]?\d[\d.,:/-]*+
    | [)\]"'?%] | \P{ASCII}++
    """,
    regex.VERBOSE,
).fullmatch
_STANDS_FREE = regex.compile(r"\s\S").search
_INVOKING = frozenset({"run", "type", "execute", "enter", "press", "use", "uses", "means"})
_OPENERS = frozenset(
    {"after", "as", "at", "before", "by", "during", "every", "for", "from", "if", "in", "last"}
    | {"next", "on", "once", "since", "this", "unless", "until", "when", "while"}
)
_ASIDES = frozenset(
    {"actually", "also", "anyway", "finally", "first", "however", "instead", "now", "ok", "okay"}
    | {"otherwise", "please", "so", "then", "today", "tomorrow", "tonight", "yes", "yesterday"}
)
_OBJECT_STARTS = frozenset(
    {"a", "an", "the", "my", "your", "our", "his", "her", "their", "it", "them", "me", "us", "him"}
)
_SHORT_OPENER, _LONGEST_OPENER = 3, 12
_NEARBY_WORDS = 8
_SHOWN_CHARACTERS = 20


class Place(NamedTuple):
    """The gap before a token, or after the last."""

    text: Text
    at: int

    @property
    def gap(self) -> str:
        return self.text.gaps[self.at].replace("¡", "")

    @property
    def marks(self) -> str:
        return "".join(self.gap.split())

    @property
    def before(self) -> str:
        return self.text.token(self.at - 1)

    @property
    def after(self) -> str:
        return self.text.token(self.at)

    @property
    def pauses(self) -> bool:
        """Whether it parts two words by more than a space does."""
        return bool(self.marks) or ("\n" in self.gap and self.text.is_list and not self.joins)

    @property
    def joins(self) -> bool:
        """Whether a word beside it ties the two sides into one sentence."""
        return self.text.starts_phrase(self.at) or self.text.starts_phrase(self.at - 1)

    def __str__(self) -> str:
        gap = self.gap.replace("\n", " ⏎ ") if self.pauses and not self.marks else self.gap
        shown = f"{self.before[-_SHOWN_CHARACTERS:]}{gap}{self.after[:_SHOWN_CHARACTERS]}"
        return " ".join(shown.replace("`", "").split())[: 3 * _SHOWN_CHARACTERS]


def gap_difference(places: Iterable[tuple[Place, Place]]) -> str | None:
    """Name the first difference that is not harmless, given the gaps that differ."""
    gained = set()
    for old, new in places:
        if _is_indented_otherwise(old, new):
            return "indentation"
        if _is_quoted_spacing(old) or _is_quoted_spacing(new):
            return "spacing in quotes"
        if old.marks != new.marks and (_may_be_value(old) or _may_be_value(new)):
            return f"{old} -> {new}"
        if old.pauses != new.pauses and old.before and new.before and old.after:
            if _splits_item(*((old, new) if old.pauses else (new, old))):
                return f"{old} -> {new}"
            gained.add(new.pauses)
    # A comma may come or go, but one that moves gives the words another meaning.
    return "moved punctuation" if len(gained) > 1 else None


def _is_indented_otherwise(old: Place, new: Place) -> bool:
    """Whether both start a line here, at different depths. A wrapped sentence has no depth."""
    (_, breaks, depth), (_, new_breaks, new_depth) = (p.gap.rpartition("\n") for p in (old, new))
    if not (breaks and new_breaks) or depth == new_depth:
        return False
    return not all(place.text.is_one_clause and place.joins for place in (old, new))


def _is_quoted_spacing(place: Place) -> bool:
    """As in `", "`, where there is no word for the spacing to serve."""
    has_word = any(map(str.isalnum, place.before + place.after))
    return place.text.is_quoted(place.at) and not has_word


def _may_be_value(place: Place) -> bool:
    """Whether the marks may be a value, or part of one."""
    text, at = place
    marks = place.marks
    if not marks:
        return False
    if text.is_quoted(at):  # A stop or comma may be put on either side of the closing quote.
        return not (marks in (".", ",") and place.after == '"')
    if at == 0 or _STANDS_FREE(place.gap):
        # Some people type a space before a comma or a last stop.
        may_be_loose = (marks == "," and at > 0) if place.after else not marks.strip(".!…")
        return not may_be_loose or _awaits_value(place)
    if place.gap == marks and place.before.isascii() and place.after[:1].isalnum():
        return True  # "host:port"
    if marks == "." or (marks == "," and place.after):
        return False
    word = place.before.lower() if text.shouts else place.before
    is_unit = word.isalpha() and is_number(text.token(at - 2))
    return is_value(text, at - 1) or not (is_unit or _PLAIN(word))


def _awaits_value(place: Place) -> bool:
    """Whether a mark that stands free may be meant, as in "End it with ." or "Run ruff check ."."""
    nearby = {
        word.lower() for word in place.text.tokens[max(0, place.at - _NEARBY_WORDS) : place.at]
    }
    before = place.before.lower()
    return before in STOP_WORDS or is_label(before) or not _INVOKING.isdisjoint(nearby)


def _splits_item(paused: Place, unpaused: Place) -> bool:
    """Whether the two words may be one item without the pause, as "chocolate milk" is."""
    text, at = unpaused
    before, after = unpaused.before.lower(), unpaused.after.lower()
    if not (before[-1].isalnum() and after[0].isalnum()):
        return False
    goes_on = text.token(at + 1)[:1].isalnum()
    if text.starts_phrase(at) and (goes_on or after in ("please", "too")):
        return False
    if is_number(before) and is_number(after):
        return False  # A date. Between other numbers a mark is a token.
    if paused.marks == "." and unpaused.before.istitle() and len(before) <= 3:
        return False  # "Dr. Lee"
    if not goes_on:
        return True
    if paused.marks == ",":
        return not _ends_opener(text, at)
    # Scripts without case have no capital to show a new sentence.
    starts_sentence = not paused.after.islower() and paused.marks[-1:] in (".", "!", "…")
    return not (starts_sentence or (paused.marks == ":" and text.starts_sentence(at - 1)))


def _ends_opener(text: Text, at: int) -> bool:
    """Whether the words so far only lead in to the sentence: "However", "After lunch"."""
    # A longer lead-in counts only before a subject ("Ana checks") or a verb ("unload the").
    has_subject = text.token(at).istitle() and text.token(at - 1).islower()
    has_verb = text.token(at + 1).lower() in _OBJECT_STARTS
    longest = _LONGEST_OPENER if has_subject or has_verb else _SHORT_OPENER
    for first in range(at - 1, max(-1, at - 1 - longest), -1):
        if text.starts_sentence(first):
            return text.token(first).lower() in (_ASIDES if first == at - 1 else _OPENERS)
    return False
