"""Puts words into one order, where English has several that leave every role as it is."""

from itertools import takewhile

from mwe_nli.english import (
    ARTICLE,
    AUXILIARY,
    BE,
    CALENDAR,
    CONJUNCTION,
    DEGREE,
    FUNCTION,
    MODAL,
    PREPOSITION,
    RELATIVE,
    REPORTING,
)
from mwe_nli.words import PAUSES, Word

_CLAUSE_BREAKS = CONJUNCTION | RELATIVE | REPORTING | {".", ";", "!", "?", "after", "before"}
_PHRASE_BREAKS = (PREPOSITION - {"of"}) | PAUSES | BE
_BEFORE_BE = MODAL | {"has", "have", "had", "not", "never"}


def readings_of(words: list[Word]) -> list[list[Word]]:
    """The doer before the verb, an adjective before its noun, and dates last in their clause.

    There may be several readings, since only sense tells whether the last phrase of "ridden
    by a boy in a helmet" belongs to the doer.
    """
    readings = [
        _in_plain_order(wording, doer_ends)
        for opening in (words, _opening_last(words))
        for wording in (opening, _owners_first(opening))
        for doer_ends in (_PHRASE_BREAKS, PAUSES)
    ]
    return [reading for at, reading in enumerate(readings) if reading not in readings[:at]]


def _opening_last(words: list[Word]) -> list[Word]:
    """Turn "after the release, the rota changes" into "the rota changes after the release"."""
    texts = [word.text for word in words]
    if "," not in texts or texts[0] not in PREPOSITION | {"if", "unless", "when", "because"}:
        return words
    comma = texts.index(",")
    end = next((at for at in range(comma, len(texts)) if texts[at] in _CLAUSE_BREAKS), len(texts))
    return words[comma + 1 : end] + words[:comma] + words[end:]


def _owners_first(words: list[Word]) -> list[Word]:
    """Turn "the lens of a camera" into "the camera lens", and "steps made of stone" likewise."""
    words = list(words)
    for of in [at for at, word in enumerate(words) if word.text == "of"][::-1]:
        start, owner = of, of + 1
        while start and words[start - 1].is_content:
            start -= 1
        if owner < len(words) and words[owner].text in ARTICLE:
            owner += 1
        end = owner
        while end < len(words) and words[end].is_content:
            end += 1
        if start < of - 1 and words[of - 1].text == "made" and end > owner:
            words[of - 2 : end] = [*words[owner:end], words[of - 2]]
        elif 0 < start < of and words[start - 1].text in ARTICLE and end > owner:
            words[start:end] = words[owner:end] + words[start:of]
    return words


def _in_plain_order(words: list[Word], doer_ends: frozenset[str]) -> list[Word]:
    ordered: list[Word] = []
    clause: list[Word] = []
    for word in [*_adjectives_first(words), Word(".", ".")]:
        if word.text in _CLAUSE_BREAKS:
            rest, dates = _without_dates(clause)
            ordered += [*_active(rest, doer_ends), *dates, word]
            clause = []
        else:
            clause.append(word)
    return ordered


def _adjectives_first(words: list[Word]) -> list[Word]:
    """Turn "a guitar which is electric" into "a electric guitar"."""
    words = list(words)
    for at in range(len(words) - 3, 0, -1):
        texts = [word.text for word in words[at : at + 6]] + ["."] * 6
        if texts[0] not in ("which", "who", "that") or texts[1] not in BE:
            continue
        said = list(takewhile(lambda text: text not in PAUSES, texts[2:]))
        noun = at - 2 if words[at - 1].text == "," else at - 1
        if noun >= 0 and _are_adjectives(said):
            end = at + 2 + len(said)
            words[noun:end] = [*words[at + 2 : end], words[noun]]
    return words


def _are_adjectives(texts: list[str]) -> bool:
    """Like "tall", "very tall" or "tall and green"."""
    match texts:
        case [one, "and", other]:
            return FUNCTION.isdisjoint((one, other))
        case [degree, one]:
            return degree in DEGREE and one not in FUNCTION
    return len(texts) == 1 and texts[0] not in FUNCTION


def _without_dates(clause: list[Word]) -> tuple[list[Word], list[Word]]:
    rest: list[Word] = []
    dates: list[Word] = []
    at = 0
    while at < len(clause):
        end = at + 1
        if clause[at].text in ("in", "on"):
            while end < len(clause) and _is_of_date(clause, end):
                end += 1
        is_date = any(word.text in CALENDAR or _is_year(word) for word in clause[at + 1 : end])
        # The date in "the meeting on Monday was cancelled" belongs to the meeting.
        later = [word.text for word in clause[end:]] if is_date and at else []
        if later and (later[0] not in _PHRASE_BREAKS or (AUXILIARY | MODAL).intersection(later)):
            is_date = False
        (dates if is_date else rest).extend(clause[at:end])
        at = end
    return rest, dates


def _is_of_date(clause: list[Word], at: int) -> bool:
    word = clause[at]
    if word.text == ",":  # "May 5, 2031"
        return at + 1 < len(clause) and _is_year(clause[at + 1])
    return word.text in CALENDAR or word.text[0].isdigit()


def _is_year(word: Word) -> bool:
    return len(word.text) >= 4 and word.text[:4].isdigit()


def _active(clause: list[Word], doer_ends: frozenset[str]) -> list[Word]:
    """Turn "the egg is cracked into a bowl by Ana" into "Ana is cracked the egg into a bowl"."""
    texts = [word.text for word in clause]
    if "by" not in texts:
        return clause
    by = texts.index("by")
    be = next((at for at in range(by) if texts[at] in BE), 0)
    verb = next((at for at in range(be, by) if not _is_before_verb(texts[at])), by)
    if not be or verb == by or texts[verb] in FUNCTION or texts[verb].endswith("ing"):
        return clause
    start = be
    while start > 1 and texts[start - 1] in _BEFORE_BE:
        start -= 1
    end = next((at for at in range(by + 1, len(texts)) if texts[at] in doer_ends), len(texts))
    subject, doer = clause[:start], clause[by + 1 : end]
    before, after = clause[start:verb], clause[verb + 1 : by]
    if after and after[0].text.endswith("ly"):
        before.append(after.pop(0))
    return [*doer, *before, clause[verb]._replace(has_doer=True), *subject, *after, *clause[end:]]


def _is_before_verb(text: str) -> bool:
    return text in BE or text in ("not", "never", "always", "also") or text.endswith("ly")
