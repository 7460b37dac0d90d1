"""Whether the words that two texts share keep their tense, voice and number."""

from collections.abc import Container
from typing import NamedTuple

from mwe_nli.english import AUXILIARY, BE, PAST, PRESENT
from mwe_nli.words import Word


class _Form(NamedTuple):
    word: Word
    helpers: tuple[str, ...]
    """The auxiliaries before it."""

    @property
    def inflected(self) -> bool:
        """Like "told" or "served", and unlike "tell", "tells" or "telling"."""
        text, stem = self.word.text, self.word.key
        return not text.endswith(("s", "ing")) and (
            text.endswith("ed") or not text.startswith(stem.removesuffix("i"))
        )

    @property
    def past(self) -> bool:
        return self.helpers[0] in PAST | {"has", "have"} if self.helpers else self.inflected

    @property
    def passive(self) -> bool:
        return self.inflected and not self.word.has_doer and not BE.isdisjoint(self.helpers)

    @property
    def ongoing(self) -> bool:
        return "being" in self.helpers or self.word.text.endswith("ing")


def same_forms(a: list[Word], b: list[Word]) -> bool:
    def surplus(verbs: Container[str]) -> int:
        return sum(word.text in verbs for word in a) - sum(word.text in verbs for word in b)

    if surplus(PAST) * surplus(PRESENT) < 0 or surplus({"had"}) * surplus({"has", "have"}) < 0:
        return False
    first, second = _forms(a), _forms(b)
    return all(_agree(first[key], second[key]) for key in first.keys() & second.keys())


def _agree(one: _Form, other: _Form) -> bool:
    if one.passive != other.passive:
        return False  # "Ana was told" and "Ana told".
    if "being" in one.helpers + other.helpers and one.ongoing != other.ongoing:
        return False  # "Is being paid" and "is paid".
    if one.word.text == other.word.text:
        return True
    # With no auxiliary to explain it, another ending is another tense or number.
    return bool(one.helpers or other.helpers) and one.past == other.past


def _forms(words: list[Word]) -> dict[str, _Form]:
    forms: dict[str, _Form] = {}
    helpers: tuple[str, ...] = ()
    for word in words:
        if word.text in AUXILIARY:
            helpers += (word.text,)
        elif word.text not in ("not", "never", "always", "also") and not word.text.endswith("ly"):
            if word.is_content:
                forms.setdefault(word.key, _Form(word, helpers))
            helpers = ()
    return forms
