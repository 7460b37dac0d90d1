"""The statistics of a comparison."""

from math import sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from mwe_core.study.results import Estimate, Share

Flags = NDArray[np.bool_]
Scores = NDArray[np.float64]

RESAMPLES = 1000

_Z = NormalDist().inv_cdf(0.975)
_STEPS = 10_000  # A chosen threshold has four decimals.


def share(flags: Flags) -> Share:
    """With Wilson's interval, which stays honest at a count of 0."""
    count, total = int(flags.sum()), len(flags)
    middle = (count + _Z**2 / 2) / (total + _Z**2)
    half = _Z * sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    low, high = middle - half if count else 0.0, middle + half if count < total else 1.0
    return Share(count / total, low, high, count, total)


def share_if_any(flags: Flags) -> Share | None:
    return share(flags) if len(flags) else None


def f1(caught: Share, wrong: Share, seed: int) -> Estimate:
    """With a percentile bootstrap within each class, which for a count is a binomial draw."""
    draw = np.random.default_rng(seed).binomial
    hits, slips = (draw(one.total, one.value, RESAMPLES) for one in (caught, wrong))
    value = 2 * caught.count / (caught.count + wrong.count + caught.total)
    return _estimate(value, 2 * hits / (hits + slips + caught.total))


def average_precision(labels: Flags, scores: Scores, seed: int) -> Estimate:
    """As scikit-learn defines it, from counts, so that a resample needs no sort."""
    levels, ranks = np.unique(-scores, return_inverse=True)
    classes = ranks[labels], ranks[~labels]

    def area(*drawn: NDArray[np.intp]) -> float:
        hits, slips = (np.bincount(one, minlength=len(levels)) for one in drawn)
        precision = hits.cumsum() / (hits + slips).cumsum().clip(1)
        return float((hits * precision).sum() / hits.sum())

    choice = np.random.default_rng(seed).choice
    resampled = [area(*(choice(one, len(one)) for one in classes)) for _ in range(RESAMPLES)]
    return _estimate(area(*classes), np.array(resampled))


def held_out(labels: Flags, seed: int) -> Flags:
    """Half of each class."""
    shuffle, held = np.random.default_rng(seed).permutation, np.zeros(len(labels), np.bool_)
    for rows in (np.flatnonzero(labels), np.flatnonzero(~labels)):
        held[shuffle(rows)[: len(rows) // 2]] = True
    return held


def best_threshold(labels: Flags, scores: Scores, budget: float, usual: float) -> float | None:
    """The most caught within the budget, then the fewest wrong, then the nearest to the usual."""
    options = np.append(np.arange(1, _STEPS + 1) / _STEPS, usual)
    caught, wrong = (
        len(one) - np.searchsorted(np.sort(one), options)
        for one in (scores[labels], scores[~labels])
    )
    ranked = np.lexsort((abs(options - usual), wrong, -caught))
    allowed = ranked[wrong[ranked] / (~labels).sum() <= budget]
    return float(options[allowed[0]]) if len(allowed) else None


def _estimate(value: float, resampled: Scores) -> Estimate:
    low, high = np.percentile(resampled, (2.5, 97.5)).tolist()
    return Estimate(value, low, high)
