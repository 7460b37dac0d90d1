"""The keys that a text is filed under: its forms, then whatever the metric adds."""

from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import chain
from typing import cast

import numpy as np

from mwe_core.model.facts import Fact
from mwe_core.seams.matching import KeyedMetric, Metric
from mwe_core.seams.registry import blame
from mwe_core.seams.store import Keys
from mwe_core.text.forms import Forms, forms_of

CANONICAL, FORMS = 0, 3
SPREAD = np.array(0x9E3779B97F4A7C15, np.uint64)

_FORMED_AT_ONCE = 256  # So that their words stay in the processor's cache.
# One for each form, so that two forms which read the same do not share a bucket.
_HASHERS = [blake2b(digest_size=8, person=name.encode()) for name in Forms._fields]


def fact_keys(facts: Sequence[Fact], metric: Metric, scheme: str | None) -> Keys:
    """Not by page, so that a move to or from the rules needs no new keys."""
    texts = [fact.text for fact in facts]
    scopes = [(fact.wiki, fact.owner, fact.kind) for fact in facts]
    return scoped_keys(texts, scopes, metric, scheme)


def scoped_keys(
    texts: Sequence[str], scopes: Sequence[Hashable], metric: Metric, scheme: str | None
) -> Keys:
    """Texts of different scopes fall in different buckets. A metric with no keys has no scheme."""
    digests = bytearray()
    for forms in _batches(texts):
        for of_one_text in zip(*forms, strict=True):
            for blank, form in zip(_HASHERS, of_one_text, strict=True):
                hasher = blank.copy()
                hasher.update(form.encode())
                digests += hasher.digest()
    keys: Keys = np.ndarray((len(texts), FORMS), "<u8", digests)
    if scheme is not None:
        with blame("The metric"):
            keys = np.concatenate((keys, metric_keys(texts, metric, scheme)), axis=1)
    keys ^= np.ndarray((len(texts), 1), "<u8", b"".join(map(_salt, scopes)))
    keys *= SPREAD
    return keys


def metric_keys(texts: Sequence[str], metric: Metric, scheme: str) -> Keys:
    return np.asarray(cast(KeyedMetric, metric).keys(texts, scheme), np.uint64)


def passing_form_keys(texts: Sequence[str]) -> Keys:
    """Cheaper than the stored keys, and good only within this process."""
    rows = chain.from_iterable(zip(*forms, strict=True) for forms in _batches(texts))
    hashes = np.fromiter(map(hash, chain.from_iterable(rows)), np.int64, FORMS * len(texts))
    return hashes.view(np.uint64).reshape(-1, FORMS)


def _batches(texts: Sequence[str]) -> Iterator[Forms]:
    for start in range(0, len(texts), _FORMED_AT_ONCE):
        yield forms_of(texts[start : start + _FORMED_AT_ONCE])


@lru_cache(maxsize=256)
def _salt(scope: tuple[object, ...]) -> bytes:
    return blake2b(" ".join(map(str, scope)).encode(), digest_size=8).digest()
