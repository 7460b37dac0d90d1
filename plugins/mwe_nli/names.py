"""Finds everyday words that stand where a name or a value does.

To the model "the main branch" is "the primary branch". To a team they are two branches.
"""

from collections.abc import Iterator
from itertools import takewhile

from mwe_nli.english import ARTICLE, ASSIGNING, AUXILIARY, BE, DEGREE, INVOKING, NAMED_THINGS, SIZE
from mwe_nli.words import PAUSES, Word


def with_names_marked(words: list[Word]) -> list[Word]:
    names = {word.key for word in _names(words)}
    return [word._replace(is_name=True) if word.key in names else word for word in words]


def _names(words: list[Word]) -> Iterator[Word]:
    sentence_start = 0
    for at, word in enumerate(words):
        if word.text == ".":
            sentence_start = at + 1
        before, after = words[sentence_start:at], words[at + 1 :]
        if _is_ongoing(word):  # "Running" and "grouping" introduce no name.
            continue
        if word.key in NAMED_THINGS:
            yield from _beside_thing(before, after)
        if word.text == "the":
            yield from _singling_out(before, after)
        elif word.key in INVOKING or word.text in (":", "="):  # "Run npm start", "mode: quiet"
            yield from _phrase(after)
        elif word.text in ("to", "as") and any(earlier.key in ASSIGNING for earlier in before):
            yield from _phrase(after)  # "Set it to quiet"
        elif word.text in BE:
            yield from _value(before, after)


def _beside_thing(before: list[Word], after: list[Word]) -> list[Word]:
    """The name in "the large tier" or "branch main". "A large table" has none."""
    leading = _phrase(before[::-1])
    opener = before[-len(leading) - 1].text if len(leading) < len(before) else ""
    if opener in ("a", "an"):
        return _without_sizes(leading)
    return leading if opener in ARTICLE else leading + _phrase(after)


def _singling_out(before: list[Word], after: list[Word]) -> list[Word]:
    """The words that say which one is meant, as in "the errors stream"."""
    phrase = _phrase(after)
    is_subject = not before or before[-1].text in PAUSES
    if is_subject and not any(word.text in AUXILIARY for word in after[len(phrase) :][:1]):
        phrase = phrase[:-1]  # It has run on into its verb.
    return _without_sizes(phrase[:-1])


def _value(subject: list[Word], rest: list[Word]) -> list[Word]:
    """The end of "the queue is jobs". To say that again with another word is to correct it."""
    value = _phrase(rest)
    if not value or value[0].text in DEGREE:
        return []
    if any(word.key in NAMED_THINGS for word in subject):
        return value
    ends = len(value) == len(rest) or rest[len(value)].text in PAUSES
    return value if ends and not any(map(_is_ongoing, value)) else []


def _without_sizes(words: list[Word]) -> list[Word]:
    return [word for word in words if word.text not in SIZE]


def _is_ongoing(word: Word) -> bool:
    return word.text.endswith("ing")


def _phrase(words: list[Word]) -> list[Word]:
    return list(takewhile(lambda word: word.is_content and word.text not in PAUSES, words))
