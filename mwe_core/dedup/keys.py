"""The keys that a text is filed under: its forms, then whatever the metric adds."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import chain
from typing import cast

import numpy as np

from mwe_core.model.facts import Fact
from mwe_core.seams.matching import KeyedMetric, Metric
from mwe_core.seams.registry import blame
from mwe_core.seams.store import Keys
from mwe_core.text.forms import forms_of

CANONICAL, FORMS = 0, 3

_SPREAD = np.uint64(0x9E3779B97F4A7C15)


def text_keys(texts: Sequence[str], metric: Metric, scheme: str | None) -> Keys:
    """`scheme` is None for a metric that gives no keys."""
    digests: list[bytes] = []
    for canonical, skeleton, subject in map(forms_of, texts):
        digests += (_digest(f"c{canonical}"), _digest(f"s{skeleton}"), _digest(f"n{subject}"))
    keys = np.frombuffer(b"".join(digests), "<u8").reshape(-1, FORMS)
    if scheme is None:
        return keys
    with blame("The metric"):
        return np.concatenate((keys, metric_keys(texts, metric, scheme)), axis=1)


def metric_keys(texts: Sequence[str], metric: Metric, scheme: str) -> Keys:
    return np.asarray(cast(KeyedMetric, metric).keys(texts, scheme), np.uint64)


def passing_form_keys(texts: Sequence[str]) -> Keys:
    """Cheaper than the stored keys, and good only within this process."""
    hashes = map(hash, chain.from_iterable(map(forms_of, texts)))
    return np.fromiter(hashes, np.int64, FORMS * len(texts)).view(np.uint64).reshape(-1, FORMS)


def scoped_keys(
    texts: Sequence[str], scopes: Sequence[Hashable], metric: Metric, scheme: str | None
) -> Keys:
    """Salted, so that texts of different scopes fall in different buckets."""
    salts = np.frombuffer(b"".join(map(_salt, scopes)), "<u8")
    salted: Keys = text_keys(texts, metric, scheme) ^ salts[:, None]
    salted *= _SPREAD
    return salted


def fact_keys(facts: Sequence[Fact], metric: Metric, scheme: str | None) -> Keys:
    """Not by page, so that a move to or from the rules needs no new keys."""
    scopes = [(fact.wiki, fact.owner, fact.kind) for fact in facts]
    return scoped_keys([fact.text for fact in facts], scopes, metric, scheme)


@lru_cache(maxsize=256)
def _salt(scope: tuple[object, ...]) -> bytes:
    return _digest(" ".join(map(str, scope)))


def _digest(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=8).digest()
