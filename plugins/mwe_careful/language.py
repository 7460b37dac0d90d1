"""Which language a text is in, and which words that language has."""

import gzip
from collections.abc import Container, Sequence
from functools import cache
from importlib.resources import files

import orjson

from mwe_core.text import STOP_WORDS

SECRET_WORDS = frozenset(
    {"password", "passphrase", "passcode", "passwort", "kennwort", "wachtwoord", "contraseña"}
    | {"senha", "passe", "пароль"}
)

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
# Words that start a phrase of their own, so that they never end a compound or a name.
_PHRASE_STARTS = {
    language: _COMMON_WORDS[language] | frozenset(words.split())
    for language, words in {
        "en": "also although always because each especially even every except however just "
        "once otherwise please since though too unless until usually whereas yet",
        "de": "aber als bevor bitte damit dann dass nach ob oder sondern um vor weil wenn",
        "es": "aunque cuando o pero porque si",
        "fr": "donc mais ou parce puis quand si",
        "it": "ma o perché poi quando se",
        "nl": "als dan maar of omdat want",
        "pt": "mas ou porque quando se",
        "ru": "а если или когда но потому чтобы",
    }.items()
}
# A comma before "who" or "which" says whether all are meant. "Can" and "will" are nouns too.
_PHRASE_STARTS["en"] |= STOP_WORDS - {"who", "whom", "whose", "which", "can", "will", *"dmst"}


def likeliest_language(tokens: Sequence[str]) -> str:
    words = [token.lower() for token in tokens]
    return max(_COMMON_WORDS, key=lambda name: sum(map(_COMMON_WORDS[name].__contains__, words)))


def is_in(language: str, tokens: Sequence[str]) -> bool:
    """Whether the language's dictionary knows most of the words."""
    words = list(filter(str.isalpha, tokens))
    # Names are in no dictionary, so they are left out where letter case shows them.
    plain = list(filter(str.islower, words)) or [word.lower() for word in words]
    return sum(map(_dictionary(language).__contains__, plain)) >= _KNOWN_SHARE * len(plain)


def starts_phrase(language: str, word: str) -> bool:
    return word in _PHRASE_STARTS[language]


def knows(language: str, word: str) -> bool:
    return word in _dictionary(language)


@cache
def _dictionary(language: str) -> Container[str]:
    """Read as a file, since a `SpellChecker` takes several times as long to build."""
    packed = (files("spellchecker") / "resources" / f"{language}.json.gz").read_bytes()
    counts: dict[str, int] = orjson.loads(gzip.decompress(packed))
    return counts
