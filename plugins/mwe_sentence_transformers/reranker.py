"""Scores a query against each text with a cross-encoder."""

import threading
from collections.abc import Sequence
from itertools import islice
from typing import Any

from mwe_core import PluginError
from mwe_core.text import index_terms
from mwe_sentence_transformers.loading import Options, load_cross_encoder
from mwe_sentence_transformers.windows import token_count, windows_of

DEFAULT_MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"

_MOST_WINDOWS = 8  # So that one huge fact cannot hold up a search.


class CrossReranker:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._encoder: Any = None
        self._turn = threading.Lock()  # Each call changes the tokenizer's settings.

    def relevance(self, query: str, texts: Sequence[str]) -> list[float]:
        """A long text scores as its best window does."""
        if not texts:
            return []
        with self._turn:
            if self._encoder is None:
                self._encoder = self._load()
            tokenizer, room = self._encoder.tokenizer, self._encoder.max_seq_length
            query = windows_of(query, lambda part: token_count(tokenizer, part) <= room // 2)[0]
            cut = [
                _likeliest(
                    query, windows_of(text, lambda w: token_count(tokenizer, query, w) <= room)
                )
                for text in texts
            ]
            scores = iter(
                self._encoder.predict(
                    [(query, window) for own in cut for window in own],
                    batch_size=self._options.batch_size,
                    show_progress_bar=False,
                )
            )
        return [float(max(islice(scores, len(own)))) for own in cut]

    def _load(self) -> Any:
        encoder = load_cross_encoder(self._options)
        if encoder.num_labels != 1:
            raise PluginError(
                f"The model {self._options.model} gives {encoder.num_labels} scores for a pair, "
                f"and a reranker needs one. Choose a model like {DEFAULT_MODEL}."
            )
        return encoder


def _likeliest(query: str, windows: list[str]) -> list[str]:
    """The windows that share most terms with the query, if there are too many to read."""
    if len(windows) <= _MOST_WINDOWS:
        return windows
    terms = set(index_terms(query))
    ranked = sorted(windows, key=lambda window: -len(terms.intersection(index_terms(window))))
    return ranked[:_MOST_WINDOWS]
