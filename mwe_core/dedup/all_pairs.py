"""Every near pair among many texts, where a capture wants only a new text's best match."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from operator import itemgetter

import numpy as np

from mwe_core.dedup import candidates
from mwe_core.dedup.matcher import Matcher
from mwe_core.dedup.sieve import JUDGED_NOMINEES
from mwe_core.seams import Pair, Verdict

_JUDGED_AT_ONCE = 256
_UNPACKED_AT_ONCE = 100_000
_BY_SCORE, _OTHER_FORM, _CANONICAL = range(3)


def judged_pairs(
    texts: Sequence[str], matcher: Matcher, forms: bool = True
) -> Iterator[tuple[Pair, Verdict]]:
    """Each pair at or over the threshold and each duplicate, in the order of the newer text.

    The texts are distinct. Without `forms`, only the score nominates.
    """
    nominees = _nominees(texts, matcher, forms) if len(texts) > 1 else iter(())
    while batch := list(islice(nominees, _JUDGED_AT_ONCE)):
        for pair, verdict in zip(batch, matcher.judge(batch), strict=True):
            if verdict.duplicate or pair.similarity >= matcher.threshold:
                yield pair, verdict


def _nominees(texts: Sequence[str], matcher: Matcher, forms: bool) -> Iterator[Pair]:
    listed = 0
    for text, routes in _candidates(texts, matcher, forms):
        spare = JUDGED_NOMINEES
        for pair in matcher.nominate(text, {older: way > 0 for older, way in routes.items()}):
            if pair.similarity >= matcher.threshold or routes[pair.older] == _CANONICAL:
                listed += 1
                yield pair
            elif spare:
                spare -= 1
                yield pair
        candidates.require_few(listed)


def _candidates(
    texts: Sequence[str], matcher: Matcher, forms: bool
) -> Iterator[tuple[str, dict[str, int]]]:
    """Each text that has any, with the route by which each older text came up."""
    scored = candidates.by_score(texts, matcher)
    found = {} if scored is None else {_BY_SCORE: scored}
    if forms:
        found[_CANONICAL], found[_OTHER_FORM] = candidates.by_form(texts, matcher)
    tagged = [np.empty(0, np.int64), *(pairs << 2 | route for route, pairs in found.items())]
    # A pair's strongest route sorts last, and so is the one that the dict keeps.
    keyed = (
        (newer, {texts[older]: route for _, older, route in group})
        for newer, group in groupby(_triples(np.sort(np.concatenate(tagged))), itemgetter(0))
    )
    if scored is not None:
        yield from ((texts[newer], routes) for newer, routes in keyed)
        return
    by_form = dict(keyed)
    for newer, text in enumerate(texts):
        yield text, dict.fromkeys(texts[:newer], _BY_SCORE) | by_form.get(newer, {})


def _triples(tagged: candidates.Rows) -> Iterator[tuple[int, int, int]]:
    for start in range(0, len(tagged), _UNPACKED_AT_ONCE):
        part = tagged[start : start + _UNPACKED_AT_ONCE]
        older, newer = candidates.unpack(part >> 2)
        yield from zip(newer.tolist(), older.tolist(), (part & 3).tolist(), strict=True)
