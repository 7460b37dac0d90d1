"""The differences between words that leave the meaning alone: case, slips, dropped articles."""

import regex

from mwe_careful.case import is_harmless_case
from mwe_careful.language import knows
from mwe_careful.text import Text
from mwe_careful.tokens import is_number
from mwe_careful.values import is_value
from mwe_core.text import ARTICLES, IRREGULAR_FORMS, STOP_WORDS

ANY_ARTICLE = frozenset().union(*ARTICLES.values())

_SHORTEST_SLIP = 6
_PROSE_WORD = regex.compile(r"[\p{L}\p{M}]++(?:['-][\p{L}\p{M}]++)*+(?:-\d++)?|\p{L}\d++").fullmatch
_VERB_ENDING = regex.compile(r"(ed|[^su]s)$").search
# "A few" is not "few", nor "the next week" "next week".
_CHANGED_BY_ARTICLE = frozenset(
    {"few", "little", "lot", "bit", "couple", "number", "while", "most", "least", "next", "last"}
    | {"only", "other", "same", "very", "just"}
)
_TIMES = frozenset({"today", "tomorrow", "yesterday", "now", "again", "instead"})
_NAMED_BY_LETTER = frozenset(
    {"vitamin", "plan", "type", "grade", "class", "option", "group", "team", "block", "gate"}
    | {"room", "section", "part", "phase", "series", "hepatitis", "column", "appendix", "model"}
    | {"building", "wing", "zone", "row", "platform", "size", "variant", "exhibit", "letter"}
    | {"key", "side", "line", "server", "node", "version", "step", "tier", "level", "shift"}
)


def same_word(one: Text, at: int, other: Text, other_at: int) -> bool:
    """Whether two unequal tokens are one word, in another case or with a slip."""
    word, other_word = one.token(at), other.token(other_at)
    if not (_PROSE_WORD(word) and _PROSE_WORD(other_word)):
        return False
    # Not casefold(), which makes "Maße" and "Masse" one word.
    if (
        _lowered(word) == _lowered(other_word)
        or word.upper() == other_word
        or word == other_word.upper()
    ):
        return is_harmless_case(one, at, other, other_at)
    if not (word.islower() and other_word.islower() and _one_slip_apart(word, other_word)):
        return False
    if one.is_quoted(at) or is_value(one, at) or is_value(other, other_at):
        return False
    language = one.language or other.language
    return language is not None and knows(language, word) != knows(language, other_word)


def is_droppable_article(text: Text, at: int) -> bool:
    word, previous, following = text.token(at), text.token(at - 1), text.token(at + 1)
    article = word.lower()
    if article not in ANY_ARTICLE or not following[:1].isalpha():
        return False
    if word != article and not (text.shouts or text.starts_sentence(at)):
        return False  # Part of a name: "vitamin A", "The Hague".
    if text.is_quoted(at) and text.token(0) != '"':
        return False  # Part of a title or a message.
    if following.lower() in _CHANGED_BY_ARTICLE or following.lower() in STOP_WORDS:
        return False
    if article in ("a", "an") and (
        is_number(previous) or is_number(following) or _is_named_a(text, at)
    ):
        return False
    if article == "the":
        return True
    return article in ARTICLES.get(text.likely_language, ()) and text.language is not None


def _lowered(word: str) -> str:
    return word.replace("İ", "i").lower()


def _is_named_a(text: Text, at: int) -> bool:
    """Whether an "a" may be a name: it follows a label, has a fellow letter, or a verb follows."""
    following = text.token(at + 1).lower()
    if text.token(at - 1).lower() in _NAMED_BY_LETTER or following in _TIMES:
        return True
    if text.token(at) != "A":
        return False
    has_fellow = any(token in "BCDEFGHXYZ" for token in text.tokens if len(token) == 1)
    is_verb = following in IRREGULAR_FORMS or _VERB_ENDING(following) is not None
    return has_fellow or is_verb


def _one_slip_apart(word: str, other: str) -> bool:
    short, long = sorted((word, other), key=len)
    if len(long) < _SHORTEST_SLIP or not long.isalpha():
        return False
    at = next((at for at, letter in enumerate(short) if letter != long[at]), len(short))
    if len(short) == len(long):
        return short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
    return at > 0 and long[at] == long[at - 1] and short[at:] == long[at + 1 :]
