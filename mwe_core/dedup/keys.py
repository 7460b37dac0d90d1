"""The keys that a text is filed under: its forms, then whatever the metric adds."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import cast

import numpy as np

from mwe_core.dedup.answers import as_keys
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
    keys = form_keys(texts)
    if scheme is not None:
        with blame("The metric"):
            keys = np.concatenate((keys, metric_keys(texts, metric, scheme)), axis=1)
    keys ^= np.ndarray((len(texts), 1), "<u8", b"".join(map(_salt, scopes)))
    keys *= SPREAD
    return keys


def metric_keys(texts: Sequence[str], metric: Metric, scheme: str) -> Keys:
    return as_keys(cast(KeyedMetric, metric).keys(texts, scheme), len(texts))


def form_keys(texts: Sequence[str]) -> Keys:
    digests = bytearray()
    for start in range(0, len(texts), _FORMED_AT_ONCE):
        for forms in zip(*forms_of(texts[start : start + _FORMED_AT_ONCE]), strict=True):
            for blank, form in zip(_HASHERS, forms, strict=True):
                hasher = blank.copy()
                hasher.update(form.encode())
                digests += hasher.digest()
    return np.ndarray((len(texts), FORMS), "<u8", digests)


@lru_cache(maxsize=256)
def _salt(scope: tuple[object, ...]) -> bytes:
    return blake2b(" ".join(map(str, scope)).encode(), digest_size=8).digest()
