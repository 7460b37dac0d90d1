"""BM25 from what one reader can see.

A database's own BM25 takes its statistics from every row, so a score would tell a reader how
often a word occurs in other people's private facts. Here they come from the matches alone.
"""

from collections import Counter
from collections.abc import Sequence
from heapq import nlargest
from math import log

type Postings[Key: (int, str)] = Sequence[tuple[Key, int]]
"""One (fact, its number of terms) for each time that a term occurs in a readable fact."""

_SATURATION, _LENGTH_WEIGHT = 0.9, 0.4  # k1 and b, at the usual values for short passages.
# Counting all readable facts would cost more than the search, so their number is taken to be
# this many times the matches. It only sets what matching one more term is worth.
_FACTS_PER_MATCH = 4


def bm25[Key: (int, str)](postings: Sequence[Postings[Key]], limit: int) -> list[tuple[Key, float]]:
    """The best facts and their scores, given the postings of each query term."""
    per_term = [dict(occurrences) for occurrences in postings]
    lengths: dict[Key, int] = {}
    for own in per_term:
        lengths.update(own)
    if not lengths:
        return []
    average = sum(lengths.values()) / len(lengths)
    damping = {
        length: _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * length / average)
        for length in set(lengths.values())
    }
    collection = _FACTS_PER_MATCH * len(lengths)
    scores: dict[Key, float] = {}
    for occurrences, own in zip(postings, per_term, strict=True):
        rarity = log(1 + (collection - len(own) + 0.5) / (len(own) + 0.5))
        weight = rarity * (_SATURATION + 1)
        # Most facts hold a term once and match one term, and are scored without a Python loop.
        once = {length: weight / (1 + damped) for length, damped in damping.items()}
        gains = dict(zip(own, map(once.__getitem__, own.values()), strict=True))
        if len(own) < len(occurrences):
            for (fact, length), count in Counter(occurrences).items():
                if count > 1:
                    gains[fact] = weight * count / (count + damping[length])
        for fact in gains.keys() & scores.keys():
            gains[fact] += scores[fact]
        scores.update(gains)
    # Keys grow with time, so the newer of two equal facts comes first.
    best = nlargest(limit, zip(scores.values(), scores, strict=True))
    return [(fact, score) for score, fact in best]
