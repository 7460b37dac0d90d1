"""One combination of metric, curator and embedder, tried on one set of pairs."""

import json
import time
from collections.abc import Sequence

import numpy as np
from attrs import evolve, frozen

from mwe_core.dedup.matcher import Matcher, is_nominee
from mwe_core.operations.engine import Engine
from mwe_core.seams import Pair, Verdict
from mwe_core.study import figures
from mwe_core.study.results import Category, Outcome, PairSet, Result, Tuned
from mwe_core.text.forms import share_a_form

_UNDER = Verdict(False, "scores under the threshold")
_NEVER = -1.0
_WARM_UP = [
    f"The new members of the club {verb} their keys from the treasurer after the safety briefing"
    for verb in ("receive", "recieve", "get")
]


@frozen
class Combination:
    engine: Engine
    metric: str
    curator: str
    embedder: str | None

    def matcher(self, threshold: float | None) -> Matcher:
        if threshold is None:
            threshold = self.engine.part("metric", self.metric).threshold
        return self.engine.matcher(threshold, self.curator, self.metric)

    def toml(self, threshold: float) -> str:
        values = {"metric": self.metric, "curator": self.curator, "embedder": self.embedder}
        lines = [f"{key} = {json.dumps(value)}" for key, value in values.items() if value]
        return "\n".join([*lines, f"threshold = {threshold}"])


def run_trial(
    combination: Combination, data: PairSet, threshold: float | None, budget: float, seed: int
) -> Result:
    matcher = combination.matcher(threshold)
    # Loading a model or a dictionary is no part of its speed.
    matcher.judge(matcher.nominate(_WARM_UP[0], dict.fromkeys(_WARM_UP[1:], True)))
    began = time.perf_counter()
    if matcher.uses_vectors:
        matcher.vectors_of([text for pair in data.pairs for text in (pair.a, pair.b)])
    same_form = [share_a_form(pair.a, pair.b) for pair in data.pairs]
    # Every pair is let through, since the curves need the scores under the threshold too.
    scored = [matcher.nominate(pair.b, {pair.a: True})[0] for pair in data.pairs]
    verdicts = _verdicts(matcher, scored, same_form)
    seconds = time.perf_counter() - began

    limits = np.array(_merged_up_to(matcher, scored, same_form, verdicts))
    labels = np.array([pair.duplicate for pair in data.pairs])
    merged = np.array([verdict.duplicate for verdict in verdicts])
    caught, wrong = figures.share(merged[labels]), figures.share(merged[~labels])

    tuned, held = None, figures.held_out(labels, seed)
    best = figures.best_threshold(labels[~held], limits[~held], budget, matcher.threshold)
    if best is not None and min(data.duplicates, data.distinct) > 1:
        rows = np.flatnonzero(held).tolist()
        again = [evolve(scored[at], threshold=best) for at in rows]
        judged = _verdicts(matcher, again, [same_form[at] for at in rows])
        found = np.array([verdict.duplicate for verdict in judged])
        shares = figures.share(found[labels[held]]), figures.share(found[~labels[held]])
        in_tuning = float((limits[labels & ~held] >= best).mean())
        tuned = Tuned(best, *shares, combination.toml(best), in_tuning)

    embedder = combination.engine.embedder if combination.embedder else None
    return Result(
        set=data.name,
        metric=combination.metric,
        curator=combination.curator,
        embedder=combination.embedder,
        model=embedder.model if embedder else None,
        threshold=matcher.threshold,
        caught=caught,
        wrongly_merged=wrong,
        precision=figures.share_if_any(labels[merged]),
        f1=figures.f1(caught, wrong, seed),
        average_precision=figures.average_precision(labels, limits, seed),
        pairs_per_second=len(scored) / seconds,
        tuned=tuned,
        categories=_categories(data, labels, merged),
        outcomes=tuple(
            Outcome(pair, one.similarity, verdict.duplicate, verdict.reason, limit)
            for pair, one, verdict, limit in zip(
                data.pairs, scored, verdicts, limits.tolist(), strict=True
            )
        ),
    )


def _verdicts(matcher: Matcher, pairs: Sequence[Pair], same_form: Sequence[bool]) -> list[Verdict]:
    """What a capture decides, at each pair's own threshold."""
    nominated = [
        at
        for at, pair in enumerate(pairs)
        if is_nominee(pair.similarity, pair.threshold, same_form[at])
    ]
    judged = dict(zip(nominated, matcher.judge([pairs[at] for at in nominated]), strict=True))
    return [judged.get(at, _UNDER) for at in range(len(pairs))]


def _merged_up_to(
    matcher: Matcher, pairs: Sequence[Pair], same_form: Sequence[bool], verdicts: Sequence[Verdict]
) -> list[float]:
    """A curator sees the threshold, so it is asked again at a pair's own score and at 1."""
    limits = [
        pair.similarity if verdict.duplicate else _NEVER
        for pair, verdict in zip(pairs, verdicts, strict=True)
    ]
    under = [
        at
        for at, pair in enumerate(pairs)
        if 0 < pair.similarity < pair.threshold and limits[at] < 0
    ]
    lowered = [evolve(pairs[at], threshold=pairs[at].similarity) for at in under]
    for at, verdict in zip(under, matcher.judge(lowered), strict=True):
        if verdict.duplicate:
            limits[at] = pairs[at].similarity
    formed = [at for at, verdict in enumerate(verdicts) if verdict.duplicate and same_form[at]]
    raised = [evolve(pairs[at], threshold=1.0) for at in formed]
    for at, verdict in zip(formed, matcher.judge(raised), strict=True):
        if verdict.duplicate:
            limits[at] = 1.0
    return limits


def _categories(
    data: PairSet, labels: figures.Flags, merged: figures.Flags
) -> tuple[Category, ...]:
    members: dict[str, list[int]] = {}
    for at, pair in enumerate(data.pairs):
        if pair.category is not None:
            members.setdefault(pair.category, []).append(at)
    return tuple(
        Category(
            name,
            figures.share_if_any(merged[rows][labels[rows]]),
            figures.share_if_any(merged[rows][~labels[rows]]),
        )
        for name, rows in sorted(members.items())
    )
