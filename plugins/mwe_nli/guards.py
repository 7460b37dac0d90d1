"""What a paraphrase must leave alone, whatever the model says.

An entailment model is weakest where a correction is most likely: a number, a name, a tense, or
two words that have changed places.
"""

from collections import Counter
from difflib import SequenceMatcher
from itertools import product

from mwe_nli.english import ALIKE_PREPOSITIONS, ARTICLE, AUXILIARY, PREPOSITION, is_common
from mwe_nli.forms import same_forms
from mwe_nli.names import with_names_marked
from mwe_nli.order import readings_of
from mwe_nli.words import PAUSES, Word, words_of

_LOOKS_ALIKE = 0.7


def may_be_paraphrase(one: str, other: str) -> bool:
    """The same in either order."""
    if _letters(one) == _letters(other):
        return False  # Only case or punctuation differs, and `careful` found that it matters.
    first, second = (
        readings_of(with_names_marked(words_of(text))) for text in sorted((one, other))
    )
    guards = (_same_fixed_words, _plain_substitutes, _alike_prepositions, same_forms, _same_roles)
    return any(
        all(guard(a, b) for guard in guards)
        for a, b in product(map(_spoken, first), map(_spoken, second))
    )


def _same_fixed_words(a: list[Word], b: list[Word]) -> bool:
    """Numbers, units, symbols, negations and names are the same, in the same order."""
    names = {word.key for word in a + b if word.is_name}
    first, second = ([w.text for w in words if w.fixed or w.key in names] for words in (a, b))
    return first == second


def _same_roles(a: list[Word], b: list[Word]) -> bool:
    """The words that both texts have come in one order, so none has taken another's place."""
    first, second = ([word.key for word in words if _bears_role(word)] for words in (a, b))
    shared = (Counter(first) & Counter(second)).total()
    return _longest_common(first, second) == shared


def _alike_prepositions(a: list[Word], b: list[Word]) -> bool:
    first, second = (Counter(w.text for w in words if w.text in PREPOSITION) for words in (a, b))
    dropped, added = set(first - second), set(second - first)
    return not (dropped and added) or all(
        any({word, other} <= group for other in others for group in ALIKE_PREPOSITIONS)
        for words, others in ((dropped, added), (added, dropped))
        for word in words
    )


def _plain_substitutes(a: list[Word], b: list[Word]) -> bool:
    """The words that only one text has are everyday words, and no look-alikes of the other's."""
    dropped, added = _only_in(a, b), _only_in(b, a)
    return all(map(is_common, dropped + added)) and not any(
        SequenceMatcher(None, old, new).ratio() >= _LOOKS_ALIKE for old in dropped for new in added
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _spoken(words: list[Word]) -> list[Word]:
    return [word for word in words if word.fixed or word.text not in PAUSES]


def _bears_role(word: Word) -> bool:
    return word.fixed or not (word.text in ARTICLE or word.text in AUXILIARY)


def _only_in(words: list[Word], others: list[Word]) -> list[str]:
    keys = {word.key for word in others}
    return [word.text for word in words if word.is_content and word.key not in keys]


def _longest_common(first: list[str], second: list[str]) -> int:
    """The length of the longest common subsequence, which difflib does not always find."""
    row = [0] * (len(second) + 1)
    for key in first:
        above, row = row, [0]
        for at, other in enumerate(second):
            row.append(above[at] + 1 if key == other else max(above[at + 1], row[at]))
    return row[-1]
