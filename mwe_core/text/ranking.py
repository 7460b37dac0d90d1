"""BM25 from what one reader can see.

A database's own BM25 takes its statistics from every row, so a score would tell a reader how
often a word occurs in other people's private facts. Here they come from the matches alone.
"""

from collections import Counter
from collections.abc import Sequence
from heapq import nlargest
from math import log
from operator import itemgetter
from typing import TypeVar

Key = TypeVar("Key", int, str)

Postings = Sequence[tuple[Key, int]]
"""One (fact, its number of terms) for each time that a term occurs in a readable fact."""

_SATURATION, _LENGTH_WEIGHT = 0.9, 0.4  # k1 and b, at the usual values for short passages.
# Counting all readable facts would cost more than the search, so their number is taken to be
# this many times the matches. It only sets what matching one more term is worth.
_FACTS_PER_MATCH = 4


def bm25(postings: Sequence[Postings[Key]], limit: int) -> list[tuple[Key, float]]:
    """The best facts and their scores, given the postings of each query term."""
    lengths: dict[Key, int] = {}
    for occurrences in postings:
        lengths.update(occurrences)
    if not lengths:
        return []
    fixed = _SATURATION * (1 - _LENGTH_WEIGHT)
    per_term = _SATURATION * _LENGTH_WEIGHT * len(lengths) / sum(lengths.values())
    collection = _FACTS_PER_MATCH * len(lengths)
    scores = dict.fromkeys(lengths, 0.0)
    for occurrences in postings:
        counts = Counter(map(itemgetter(0), occurrences))
        rarity = log(1 + (collection - len(counts) + 0.5) / (len(counts) + 0.5))
        weight = rarity * (_SATURATION + 1)
        for fact, count in counts.items():
            scores[fact] += weight * count / (count + fixed + per_term * lengths[fact])
    # Keys grow with time, so the newer of two equal facts comes first.
    best = nlargest(limit, zip(scores.values(), scores, strict=True))
    return [(fact, score) for score, fact in best]
