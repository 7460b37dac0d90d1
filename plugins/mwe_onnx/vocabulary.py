"""What a model's tokenizer cannot read. The `sentence-transformers` embedder asks here too.

An English model turns most Chinese and every emoji into one unknown token, and spells Russian out
letter by letter. Either way, unrelated texts get much the same vector.
"""

import json
import unicodedata
from collections import Counter
from functools import cache, cached_property, lru_cache

from tokenizers import Tokenizer

# all-MiniLM-L6-v2 has under 500 tokens in any script but Latin. Multilingual models have thousands.
_FEWEST_TOKENS = 1000


class Vocabulary:
    def __init__(self, tokenizer: Tokenizer) -> None:
        described = tokenizer.to_str()
        self._tokenizer = Tokenizer.from_str(described)  # A copy, since its owner may truncate.
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        model = json.loads(described)["model"]
        self._unknown = model.get("unk_id", tokenizer.token_to_id(model.get("unk_token") or ""))
        self.unread = lru_cache(maxsize=1024)(self._unread)

    def _unread(self, text: str) -> str:
        """The characters of unknown tokens and of scripts that it hardly knows, without case."""
        text = unicodedata.normalize("NFKC", text)
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        places: set[int] = set()
        for token, span in zip(encoding.ids, encoding.offsets, strict=True):
            if token == self._unknown:
                places.update(range(*span))
        if not text.isascii():
            places.update(at for at, sign in enumerate(text) if self._is_foreign(sign))
        return "".join(text[at] for at in sorted(places) if _bears_meaning(text[at])).casefold()

    def _is_foreign(self, sign: str) -> bool:
        script = _script(sign)
        return script not in (None, "LATIN") and self._tokens_in[script] < _FEWEST_TOKENS

    @cached_property
    def _tokens_in(self) -> Counter[str | None]:
        """By script. Decoded, since some tokenizers keep their tokens as bytes."""
        ids = [[token] for token in self._tokenizer.get_vocab().values()]
        return Counter(_script(token[-1]) for token in self._tokenizer.decode_batch(ids) if token)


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
