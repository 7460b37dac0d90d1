"""The cross-encoder, loaded when the first pair needs it."""

import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

from mwe_core import PluginError
from mwe_nli.options import DEFAULT_MODEL, Options
from mwe_sentence_transformers.loading import load_cross_encoder
from mwe_sentence_transformers.windows import token_count


class Inference(NamedTuple):
    """How likely it is that the second text follows from the first, or contradicts it."""

    entailment: float
    contradiction: float


class Model:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._encoder: Any = None
        self._turn = threading.Lock()  # Each call changes the tokenizer's settings.

    def fits(self, older: str, newer: str) -> bool:
        """Whether the model can read the two texts together to their ends."""
        with self._turn:
            encoder = self._loaded()
            return bool(token_count(encoder.tokenizer, older, newer) <= encoder.max_seq_length)

    def infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        if not pairs:
            return []
        unique = list(dict.fromkeys(pairs))
        with self._turn:
            encoder = self._loaded()
            rows = encoder.predict(
                unique,
                batch_size=self._options.batch_size,
                apply_softmax=True,
                show_progress_bar=False,
            )
        columns = [_labels(encoder)[label] for label in Inference._fields]
        found = dict(zip(unique, rows[:, columns].tolist(), strict=True))
        return [Inference(*found[pair]) for pair in pairs]

    def _loaded(self) -> Any:
        if self._encoder is None:
            self._encoder = _checked(load_cross_encoder(self._options), self._options.model)
        return self._encoder


def _checked(encoder: Any, model: str) -> Any:
    if not _labels(encoder).keys() >= set(Inference._fields):
        raise PluginError(
            f"The model {model} has no labels for entailment and contradiction. "
            f"Choose a model like {DEFAULT_MODEL}."
        )
    return encoder


def _labels(encoder: Any) -> dict[str, int]:
    """Models put their labels in different orders."""
    return {label.lower(): int(column) for column, label in encoder.config.id2label.items()}
