"""Which pairs among many distinct texts are worth a score, found with whole-array operations."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from mwe_core.dedup.answers import as_fingerprints, as_mask
from mwe_core.dedup.keys import CANONICAL, FORMS, SPREAD, form_keys, metric_keys
from mwe_core.dedup.matcher import Matcher, key_scheme
from mwe_core.dedup.sieve import BUCKET_DEPTH, Textual
from mwe_core.dedup.vectors import earlier_cosines
from mwe_core.model.errors import LimitExceeded
from mwe_core.seams import Keys
from mwe_core.seams.registry import blame

Rows = NDArray[np.int64]
Batches = Iterator[tuple[Rows, Rows]]

MOST_PAIRS = 10_000_000

_CROWD = 64
_CHANCE_BUCKETS = 2  # A text that meets others in more is likely to be close to one.
_ROUNDING = 1e-4  # A vector metric may round a cosine up to the threshold.


class Join(Protocol):
    """What a keyed metric's optional `join(texts, threshold)` returns. Rows index those texts."""

    def plausible(self, one: Rows, other: Rows) -> NDArray[np.bool_]:
        """False only for pairs that cannot reach the threshold."""

    def among(self, rows: Rows) -> Batches:
        """At least every pair of these rows that reaches the threshold."""


def by_score(texts: Sequence[str], matcher: Matcher) -> Rows | None:
    """Pairs that may reach the threshold, packed. None if the metric can rule none out."""
    scheme = key_scheme(matcher.metric)
    with blame("The metric"):
        if matcher.scans:
            if not hasattr(matcher.metric, "join"):
                return None
            join: Join = matcher.metric.join(texts, matcher.threshold)
            return _packed(_sifted(join, join.among(np.arange(len(texts)))))
        found = []
        if matcher.uses_vectors:
            found.append(_packed(_close(texts, matcher)))
        if scheme is not None:
            keys = metric_keys(texts, matcher.metric, scheme)
            found.append(_packed(_by_keys(texts, keys, matcher)))
    return _merged(found)


def by_form(texts: Sequence[str], matcher: Matcher) -> tuple[Rows, Rows]:
    """Pairs in one canonical form, and those that share another as far back as a capture looks.

    Only the duplicates among them are wanted, so the curator's fingerprints may rule some out.
    """
    if hasattr(matcher.curator, "fingerprints"):
        with blame("The curator"):
            prints = as_fingerprints(matcher.curator.fingerprints(texts), len(texts))
            rows = np.sort(_buckets(prints)[0])
    else:
        prints, rows = np.zeros(len(texts), np.uint64), np.arange(len(texts))
    keys = form_keys([texts[row] for row in rows.tolist()]) + prints[rows, None]

    def sharing(form: int, farthest: int) -> Batches:
        places, depths = _buckets(keys[:, form])
        return _neighbours(rows[places], depths, farthest)

    others = [
        _packed(sharing(form, BUCKET_DEPTH), limited=False) for form in range(CANONICAL + 1, FORMS)
    ]
    return _packed(sharing(CANONICAL, len(texts))), _merged(others)


def thin_out(texts: Sequence[str], keys: Keys, matcher: Matcher) -> None:
    """Take each text out of the metric's buckets in which none can reach the threshold with it.

    Such chance meetings grow with the square of the texts, and a sieve would score each. Only
    buckets that it reads whole are touched, so it finds exactly what it would have.
    """
    if not hasattr(matcher.metric, "join"):
        return
    columns = keys.T[FORMS:]
    bands = [_up_to(BUCKET_DEPTH + 1, *_buckets(column)) for column in columns]
    with blame("The metric"):
        join, renumbered, _ = _join_of(texts, [rows for rows, _ in bands], matcher)
        for column, (rows, depths) in zip(columns, bands, strict=True):
            alone = np.ones(len(texts), np.bool_)
            for one, other in _neighbours(rows, depths, BUCKET_DEPTH):
                close = _plausible(join, renumbered[one], renumbered[other])
                alone[one[close]] = alone[other[close]] = False
            leaving = rows[alone[rows]]
            column[leaving] += (leaving + 1).view(np.uint64) * SPREAD


def needed_keys(
    texts: Sequence[str], keys: Keys, filed: Mapping[int, Sequence[Textual]], matcher: Matcher
) -> set[int]:
    """The keys of `filed`, less those of the metric's under which every meeting is by chance."""
    listed = np.fromiter(filed, np.uint64, len(filed))
    is_filed = np.isin(keys, listed)
    is_sure = is_filed & (is_filed.sum(axis=1, keepdims=True) > _CHANCE_BUCKETS)
    is_sure[:, :FORMS] = is_filed[:, :FORMS]
    rows, columns = np.nonzero(is_filed & ~is_sure)
    numbers: dict[str, int] = {}
    meetings = []
    for cell, row in enumerate(rows.tolist()):
        own = numbers.setdefault(texts[row], len(numbers))
        for kept in filed[keys.item(row, columns[cell])]:
            meetings.append((cell, own, numbers.setdefault(kept.text, len(numbers))))
    if meetings:
        cells, one, other = np.array(meetings).T
        with blame("The metric"):
            join = cast(Any, matcher.metric).join(list(numbers), matcher.threshold)
            close = cells[_plausible(join, one, other)]
        is_sure[rows[close], columns[close]] = True
    return set(keys[is_sure].tolist())


def unpack(pairs: Rows) -> tuple[Rows, Rows]:
    """The older rows and the newer. Packed pairs sort by their newer row."""
    return pairs & 0xFFFFFFFF, pairs >> 32


def require_few(count: int) -> None:
    if count > MOST_PAIRS:
        raise LimitExceeded(
            f"Over {MOST_PAIRS:,} pairs of lines are close, which is too many to list. Raise "
            "--threshold, or split the file."
        )


def _by_keys(texts: Sequence[str], keys: Keys, matcher: Matcher) -> Batches:
    bands = [_buckets(column) for column in keys.T]
    if not hasattr(matcher.metric, "join"):
        for band in bands:
            yield from _neighbours(*band, len(texts))
        return
    join, renumbered, involved = _join_of(texts, [rows for rows, _ in bands], matcher)

    def batches() -> Batches:
        crowded = np.zeros(len(involved), np.bool_)
        for rows, depths in bands:
            crowded[renumbered[rows[_sizes(depths) > _CROWD]]] = True
            yield from _neighbours(*_up_to(_CROWD, renumbered[rows], depths), _CROWD)
        if crowded.any():  # Pairing all of a crowded bucket would be quadratic.
            yield from join.among(np.flatnonzero(crowded))

    for one, other in _sifted(join, batches()):
        yield involved[one], involved[other]


def _join_of(
    texts: Sequence[str], groups: Iterable[Rows], matcher: Matcher
) -> tuple[Join, Rows, Rows]:
    """A join of only these rows, each text's row in it, and the text at each of its rows."""
    wanted = np.zeros(len(texts), np.bool_)
    for rows in groups:
        wanted[rows] = True
    involved = np.flatnonzero(wanted)
    join = cast(Any, matcher.metric).join(
        [texts[at] for at in involved.tolist()], matcher.threshold
    )
    return join, np.cumsum(wanted) - 1, involved


def _sizes(depths: Rows) -> Rows:
    """The size of each row's bucket."""
    buckets = np.cumsum(depths == 0)
    return np.bincount(buckets).take(buckets)


def _up_to(size: int, rows: Rows, depths: Rows) -> tuple[Rows, Rows]:
    small = _sizes(depths) <= size
    return rows[small], depths[small]


def _buckets(keys: Keys) -> tuple[Rows, Rows]:
    """The rows that share a key, bucket by bucket, and how many come before each in its bucket."""
    keys = np.ascontiguousarray(keys)
    # With the row in a key's low bits, a plain sort does the work of a far slower stable argsort.
    bits = np.uint64(len(keys).bit_length())
    spread = (keys ^ keys >> np.uint64(32)) * SPREAD
    ordered = np.sort(spread >> bits << bits | np.arange(len(keys), dtype=np.uint64))
    same = np.zeros(len(keys) + 1, np.bool_)
    same[1:-1] = (ordered[1:] ^ ordered[:-1]) >> bits == 0
    sharing = ordered[same[1:] | same[:-1]]
    rows = (sharing & ((np.uint64(1) << bits) - np.uint64(1))).astype(np.int64)
    rows = rows[np.argsort(keys[rows], kind="stable")]  # Parts keys that differ in the lost bits.
    places, starts = np.arange(len(rows)), np.ones(len(rows), np.bool_)
    starts[1:] = keys[rows[1:]] != keys[rows[:-1]]
    return rows, places - np.maximum.accumulate(places * starts)


def _neighbours(rows: Rows, depths: Rows, farthest: int) -> Batches:
    places = np.arange(len(rows))
    for distance in range(1, min(farthest, int(depths.max(initial=0))) + 1):
        places = places[depths[places] >= distance]
        yield rows[places - distance], rows[places]


def _close(texts: Sequence[str], matcher: Matcher) -> Batches:
    # All texts that a model cannot read have much the same vector, which says nothing of them.
    kinds: dict[str, int] = {}
    unread = np.array([kinds.setdefault(part, len(kinds)) for part in matcher.unread(texts)])
    for newer, cosines in earlier_cosines(matcher.vectors_of(texts)):
        older = np.flatnonzero(cosines >= matcher.threshold - _ROUNDING)
        older = older[unread[older] == unread[newer]]
        yield older, np.full_like(older, newer)


def _plausible(join: Join, one: Rows, other: Rows) -> NDArray[np.bool_]:
    return as_mask(join.plausible(one, other), len(one))


def _sifted(join: Join, batches: Batches) -> Batches:
    for one, other in batches:
        kept = _plausible(join, one, other)
        yield one[kept], other[kept]


def _packed(batches: Batches, limited: bool = True) -> Rows:
    found: list[Rows] = []
    waiting = 0
    for one, other in batches:
        found.append(np.maximum(one, other) << 32 | np.minimum(one, other))
        waiting += len(one)
        if limited and waiting > MOST_PAIRS:
            found, waiting = [_merged(found)], 0
            require_few(len(found[0]))
    merged = _merged(found)
    if limited:
        require_few(len(merged))
    return merged


def _merged(parts: Iterable[Rows]) -> Rows:
    pairs = np.sort(np.concatenate([np.empty(0, np.int64), *parts]))
    return np.asarray(pairs[np.diff(pairs, prepend=-1) != 0])
