"""Asks `careful`, then the guards, then the model, and stops at the first that settles a pair."""

from collections.abc import Sequence
from typing import NamedTuple

import regex
from attrs import evolve

from mwe_core.seams import Curator, Pair, Verdict
from mwe_nli.english import is_english
from mwe_nli.guards import may_be_paraphrase
from mwe_nli.model import Model
from mwe_nli.options import Options
from mwe_nli.spelling import respelt

_LONGEST_PAIR = 8000  # Characters. No window holds more, and the guards are quadratic.
_SENTENCE_BREAK = regex.compile(r"(?<=\p{Ll}{3}[.!?])\s+(?=\p{Lu})")


class _Question(NamedTuple):
    at: int
    older: str
    newer: str
    may_merge: bool


class Entailment:
    def __init__(self, careful: Curator, model: Model, options: Options) -> None:
        self._careful = careful
        self._model = model
        self._options = options

    def judge(self, pairs: Sequence[Pair]) -> list[Verdict]:
        verdicts = list(self._careful.judge(pairs))
        questions = [
            question
            for at, pair in enumerate(pairs)
            if not verdicts[at].duplicate and (question := self._question(at, pair))
        ]
        sure = self._options.confidence
        entailed = []
        forward = self._model.infer([(asked.older, asked.newer) for asked in questions])
        for asked, answer in zip(questions, forward, strict=True):
            if answer.entailment >= sure and asked.may_merge:
                entailed.append(asked)
            elif answer.contradiction >= sure and self._options.contradictions:
                verdicts[asked.at] = Verdict(False, f"contradiction: {verdicts[asked.at].reason}")
        backward = self._model.infer([(asked.newer, asked.older) for asked in entailed])
        for asked, answer in zip(entailed, backward, strict=True):
            if answer.entailment >= sure:
                verdicts[asked.at] = Verdict(True, f"paraphrase: {verdicts[asked.at].reason}")
        return verdicts

    def _question(self, at: int, pair: Pair) -> _Question | None:
        """What to ask the model, if its answer could count."""
        if len(pair.older) + len(pair.newer) > _LONGEST_PAIR:
            return None
        older, newer = _differing_sentences(pair.older, pair.newer)
        if not (is_english(older) and is_english(newer)):
            return None
        may_merge = may_be_paraphrase(older, newer) and self._is_written_alike(pair)
        if (may_merge or self._options.contradictions) and self._model.fits(pair.older, pair.newer):
            return _Question(at, older, newer, may_merge)
        return None

    def _is_written_alike(self, pair: Pair) -> bool:
        """Whether `careful` accepts all but the change of words."""
        rewritten = [
            evolve(pair, older=text, newer=respelt(text, like))
            for text, like in ((pair.older, pair.newer), (pair.newer, pair.older))
        ]
        return all(verdict.duplicate for verdict in self._careful.judge(rewritten))


def _differing_sentences(older: str, newer: str) -> tuple[str, str]:
    """Without the sentences that both start or end with, among which the model misses a change."""
    old, new = _SENTENCE_BREAK.split(older), _SENTENCE_BREAK.split(newer)
    for end in (0, -1):
        while old and new and old[end] == new[end]:
            del old[end], new[end]
    return " ".join(old), " ".join(new)
