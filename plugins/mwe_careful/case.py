"""When a change of letter case is harmless: of a sentence's first letter, or of the whole text.

Any other may be a name or a secret, as may a unit's or a value's in those two.
"""

import regex

from mwe_careful.text import Text
from mwe_careful.tokens import is_number
from mwe_careful.values import is_value
from mwe_core.text import STOP_WORDS

_UNIT = regex.compile(
    r"\p{L}{1,2}|[pnuμmcdhkgte]?i?(?:b|hz|pa|wh|ah|ev|va|sv|gy|bq|bits?|bps|mol|cal|ohms?)"
).fullmatch
_DATA_UNIT = regex.compile(r"[kmgt]i?b(?:ps|its?)?").fullmatch
_NOT_UNITS = frozenset(
    {"am", "pm", "st", "nd", "rd", "th", "is", "in", "on", "at", "of", "to", "or", "by", "if"}
    | {"de", "du", "di", "en", "el", "la", "le", "et", "al", "im", "zu"}
)
# These mean the same without their capital, which "March", "May" and "August" do not.
_CALENDAR = regex.compile(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?"
    r"|(?:jan|febr)uary|april|june|july|(?:septem|octo|novem|decem)ber"
).fullmatch


def is_harmless_case(one: Text, at: int, other: Text, other_at: int) -> bool:
    """For two tokens that differ in nothing else."""
    if _is_exact(one, at) or _is_exact(other, other_at):
        return False
    word, other_word = one.token(at), other.token(other_at)
    if _is_clock(one, at) or _is_restyled(one, other) or _is_restyled(other, one):
        return True
    if word[1:] != other_word[1:]:
        return False
    text, place = (one, at) if word[0].isupper() else (other, other_at)
    is_pronoun = word in "iI" and text.token(place + 1).islower()
    return text.starts_sentence(place) or is_pronoun or _CALENDAR(word.lower()) is not None


def _is_restyled(text: Text, original: Text) -> bool:
    """Whether the whole text is in one style, and more than one word of the original is not."""
    words = original.words
    if text.shouts:
        changed = sum(word != word.upper() for word in words)
        return changed > 1 or sum(word not in ("A", "I") for word in words) == 1
    if text.is_title:
        return sum(word[0].islower() for word in words) > 1
    return text.is_lower and words[0][0].isupper()


def _is_clock(text: Text, at: int) -> bool:
    return text.token(at).lower() in ("am", "pm") and is_number(text.token(at - 1))


def _is_exact(text: Text, at: int) -> bool:
    """Whether the token is a unit, a value or an identifier, whose case always counts."""
    word = text.token(at)
    lowered = word.lower()
    if _is_clock(text, at):
        return False
    if is_number(text.token(at - 1)) and _UNIT(lowered) and lowered not in _NOT_UNITS:
        return True
    if _DATA_UNIT(lowered) or is_value(text, at):
        return True
    if text.shouts or word in ("a", "i", "I"):
        return False
    if len(word) == 1:
        return not (text.starts_sentence(at) or (word == "A" and text.is_title))
    if word.istitle() and not (text.is_title or text.starts_sentence(at)):
        # "Aa" or "Co", but not "Dr Lee".
        is_symbol = len(word) == 2 and not text.token(at + 1).istitle()
        if text.is_quoted(at) or (is_symbol and lowered not in STOP_WORDS):
            return True
    return any(map(_has_inner_capital, word.replace("'", "-").split("-")))


def _has_inner_capital(part: str) -> bool:
    return part[1:] != part[1:].lower()
