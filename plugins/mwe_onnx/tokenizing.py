"""A model's tokenizer, through what tokenizers 0.23 and 1 have in common.

sentence-transformers needs the first. The second gives only ids, with no offsets into the text.
"""

import json
from collections.abc import Iterator
from typing import Any

from tokenizers import Tokenizer


class Tokenizing:
    def __init__(self, description: str) -> None:
        """`description` is the content of a `tokenizer.json`. Its padding and limit are ignored."""
        described = json.loads(description)
        loaded: Any = Tokenizer.from_str(
            json.dumps(described | {"padding": None, "truncation": None})
        )
        # Release 1 encodes only once it is compiled, and 0.23 has no such step.
        self._tokenizer = loaded.compile() if hasattr(loaded, "compile") else loaded
        self.stated_window: int | None = (described.get("truncation") or {}).get("max_length")
        model = described["model"]
        self.unknown: int | None = model.get(
            "unk_id", self._tokenizer.token_to_id(model.get("unk_token") or "")
        )

    def ids(self, text: str, marks: bool = False) -> list[int]:
        """`marks` adds those that the model expects around a text, such as [CLS]."""
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=marks).ids
        return ids

    def tokens(self) -> Iterator[str]:
        """The whole vocabulary. Decoded, since some tokenizers keep their tokens as bytes."""
        return (self._tokenizer.decode([id_]) for id_ in self._tokenizer.get_vocab().values())
