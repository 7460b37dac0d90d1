"""What a model's tokenizer cannot read. The `sentence-transformers` embedder asks here too.

An English model turns most Chinese and every emoji into one unknown token, and spells Russian out
letter by letter. Either way, unrelated texts get much the same vector.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache

import regex

from mwe_onnx.tokenizing import Tokenizing

# all-MiniLM-L6-v2 has under 500 tokens in any script but Latin. Multilingual models have thousands.
_FEWEST_TOKENS = 1000
# As BERT cuts a text up: one sign that it does not know makes the whole word unknown.
_WORD = regex.compile(r"[^\s\p{P}\p{Han}$+<=>^`|~]+|\S")


class Vocabulary:
    def __init__(self, tokenizer: Tokenizing) -> None:
        self._tokenizer = tokenizer
        self.unread = lru_cache(maxsize=1024)(self._unread)

    def _unread(self, text: str) -> str:
        """The characters of unknown tokens and of scripts that it hardly knows, without case."""
        text = unicodedata.normalize("NFKC", text)
        places: set[int] = set()
        if self._has_unknown(text):
            for word in _WORD.finditer(text):
                places.update(word.start() + at for at in self._unknown_in(word[0]))
        if not text.isascii():
            places.update(at for at, sign in enumerate(text) if self._is_foreign(sign))
        return "".join(text[at] for at in sorted(places) if _bears_meaning(text[at])).casefold()

    def _has_unknown(self, text: str) -> bool:
        return self._tokenizer.unknown in self._tokenizer.ids(text)

    def _unknown_in(self, word: str) -> Iterable[int]:
        """The places of the signs that it does not know, or all if it knows no part of the word."""
        ids = self._tokenizer.ids(word)
        if self._tokenizer.unknown not in ids:
            return ()
        return (at for at, sign in enumerate(word) if len(ids) == 1 or self._has_unknown(sign))

    def _is_foreign(self, sign: str) -> bool:
        script = _script(sign)
        return script not in (None, "LATIN") and self._tokens_in[script] < _FEWEST_TOKENS

    @cached_property
    def _tokens_in(self) -> Counter[str | None]:
        """By script."""
        return Counter(_script(token[-1]) for token in self._tokenizer.tokens() if token)


@cache
def _script(sign: str) -> str | None:
    """The first word of a letter's name, such as CYRILLIC or CJK. None for what is no letter."""
    if unicodedata.category(sign)[0] not in "LM":
        return None
    script = unicodedata.name(sign, "UNNAMED").replace("-", " ").split()[0]
    if script == "KATAKANA":
        return "HIRAGANA"  # A model learns the two together, with few tokens of this one.
    return None if script in ("COMBINING", "VARIATION", "MODIFIER") else script


def _bears_meaning(sign: str) -> bool:
    return unicodedata.category(sign)[0] in "NS" or _script(sign) is not None
