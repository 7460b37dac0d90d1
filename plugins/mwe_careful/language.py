"""Which language a text is in, and which words that language has."""

from collections.abc import Sequence
from functools import cache

# Common words pick the one dictionary worth loading, since each takes a good part of a second.
_COMMON_WORDS = {
    language: frozenset(words.split())
    for language, words in {
        "en": "the of and to is are was for with that this on at by from it be has have",
        "de": "der die das und ist sind nicht mit von den dem ein eine für auf im zu wird",
        "es": "el la los las de del que y en es un una por para con se su al está",
        "fr": "le la les de des du et est un une que qui pour dans sur avec au ne pas sont",
        "it": "il lo la gli le di del della che e è un una per con non nel alla sono",
        "nl": "de het een en van is dat op te voor met niet zijn wordt naar bij",
        "pt": "o os as de do da dos das que e em um uma para com não no na é",
        "ru": "и в не на что с по к из за для от это как у",
    }.items()
}
_KNOWN_SHARE = 0.7


def language_of(tokens: Sequence[str]) -> str | None:
    """The language whose dictionary knows most of the words, if there is one at hand."""
    words = [token.lower() for token in tokens if token.isalpha()]
    language = max(
        _COMMON_WORDS, key=lambda name: sum(word in _COMMON_WORDS[name] for word in words)
    )
    # Names are in no dictionary, so they are left out where letter case shows them.
    plain = [token for token in tokens if token.isalpha() and token.islower()] or words
    known = sum(knows(language, word) for word in plain)
    return language if known >= _KNOWN_SHARE * len(plain) else None


def knows(language: str, word: str) -> bool:
    return word in _dictionary(language)


@cache
def _dictionary(language: str) -> frozenset[str]:
    from spellchecker import SpellChecker

    return frozenset(SpellChecker(language=language).word_frequency.dictionary)
