"""The allow-list: changes of case, dropped articles and slips that leave the meaning alone."""

from functools import cached_property

import regex

from mwe_careful.language import is_in, knows, likeliest_language
from mwe_careful.tokens import is_number, tokens_of
from mwe_core.text import ARTICLES, IRREGULAR_FORMS, STOP_WORDS

ANY_ARTICLE = frozenset().union(*ARTICLES.values())

_SHORTEST_SLIP = 6
_PROSE_WORD = regex.compile(r"[\p{L}\p{M}]++(?:['-][\p{L}\p{M}]++)*+(?:-\d++)?|\p{L}\d++").fullmatch
_UNIT = regex.compile(
    r"\p{L}{1,2}|[pnuμmcdhkgte]?i?(?:b|hz|pa|wh|ah|ev|va|sv|gy|bq|bits?|bps|mol|cal|ohms?)"
).fullmatch
_VERB_ENDING = regex.compile(r"(ed|[^su]s)$").search
_DATA_UNIT = regex.compile(r"[kmgt]i?b(?:ps|its?)?").fullmatch
_NOT_UNITS = frozenset(
    {"am", "pm", "st", "nd", "rd", "th", "is", "in", "on", "at", "of", "to", "or", "by", "if"}
    | {"de", "du", "di", "en", "el", "la", "le", "et", "al", "im", "zu"}
)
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


class Text:
    """A text's tokens, and what else about it a rule may ask."""

    def __init__(self, text: str) -> None:
        self.tokens, self.pauses = tokens_of(text)

    @cached_property
    def likely_language(self) -> str:
        return likeliest_language(self.tokens)

    @cached_property
    def language(self) -> str | None:
        """This loads a dictionary."""
        return self.likely_language if is_in(self.likely_language, self.tokens) else None

    @cached_property
    def shouts(self) -> bool:
        """Typed in capitals or with caps lock on, so that a capital means nothing."""
        return not any(token[1:] != token[1:].upper() for token in self.tokens)

    def token(self, at: int) -> str:
        return self.tokens[at] if 0 <= at < len(self.tokens) else ""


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
        return not (_case_matters(one, at) or _case_matters(other, other_at))
    if not (word.islower() and other_word.islower() and _one_slip_apart(word, other_word)):
        return False
    language = one.language or other.language
    return language is not None and knows(language, word) != knows(language, other_word)


def is_droppable_article(text: Text, at: int) -> bool:
    word, previous, following = text.token(at), text.token(at - 1), text.token(at + 1)
    article = word.lower()
    if article not in ANY_ARTICLE or not following[:1].isalpha():
        return False
    if at > 0 and word != article and not text.shouts:
        return False  # Part of a name: "vitamin A", "The Hague".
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


def _case_matters(text: Text, at: int) -> bool:
    word = text.token(at)
    lowered = word.lower()
    if is_number(text.token(at - 1)):
        if lowered in ("am", "pm"):
            return False
        if _UNIT(lowered) and lowered not in _NOT_UNITS:
            return True
    if _DATA_UNIT(lowered):
        return True
    if text.shouts or lowered in ("a", "i"):
        return False
    if len(word) == 1:
        return at > 0
    for part in word.replace("'", "-").split("-"):
        if part.isupper():
            if sum(map(str.isalpha, part)) > 1:
                return True
        elif part[1:] != part[1:].lower():
            return True  # A capital inside a word makes it a unit or an identifier.
    return False


def _one_slip_apart(word: str, other: str) -> bool:
    short, long = sorted((word, other), key=len)
    if len(long) < _SHORTEST_SLIP or not long.isalpha():
        return False
    at = next((at for at, letter in enumerate(short) if letter != long[at]), len(short))
    if len(short) == len(long):
        return short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
    return at > 0 and long[at] == long[at - 1] and short[at:] == long[at + 1 :]
