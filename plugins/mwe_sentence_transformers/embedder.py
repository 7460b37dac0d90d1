"""Any model that sentence-transformers can load, with no text cut short."""

import math
import threading
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from mwe_core.seams import Vectors
from mwe_sentence_transformers.loading import Options, load_embedder
from mwe_sentence_transformers.windows import token_count, windows_of

if TYPE_CHECKING:
    from mwe_onnx.vocabulary import Vocabulary

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


class SentenceEmbedder:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._turn = threading.Lock()  # Each call changes the tokenizer's settings.

    @property
    def model(self) -> str:
        return f"sentence-transformers:{self._options.model}"

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.empty((0, 0), np.float32)
        with self._turn:
            cut = [windows_of(text, self._fits) for text in texts]
            windows = [window for own in cut for window in own]
            vectors = self._encoder.encode(
                windows,
                batch_size=self._options.batch_size,
                normalize_embeddings=True,
                show_progress_bar=False,
            )
        shares = [max(len(w), 1) / max(sum(map(len, own)), 1) for own in cut for w in own]
        starts = np.cumsum([0, *map(len, cut[:-1])])
        return np.asarray(np.add.reduceat(vectors * np.c_[shares], starts), np.float32)

    def unread(self, text: str) -> str:
        with self._turn:
            vocabulary = self._vocabulary
        return vocabulary.unread(text) if vocabulary else ""

    @cached_property
    def _encoder(self) -> Any:
        return load_embedder(self._options)

    @cached_property
    def _vocabulary(self) -> Vocabulary | None:
        """None for a model of word vectors, whose tokenizer is of another library."""
        from tokenizers import Tokenizer

        from mwe_onnx.tokenizing import Tokenizing
        from mwe_onnx.vocabulary import Vocabulary

        tokenizer = self._encoder.tokenizer
        tokenizer = getattr(tokenizer, "backend_tokenizer", tokenizer)
        if not isinstance(tokenizer, Tokenizer):
            return None
        return Vocabulary(Tokenizing(tokenizer.to_str()))

    def _fits(self, text: str) -> bool:
        encoder = self._encoder
        if encoder.max_seq_length in (None, math.inf):  # A static model has no window.
            return True
        prompt = encoder.prompts.get(encoder.default_prompt_name) or ""
        return bool(token_count(encoder.tokenizer, prompt + text) <= encoder.max_seq_length)
