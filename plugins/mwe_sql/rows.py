"""Facts and entries as rows, and back."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache
from hashlib import blake2b
from sys import intern
from typing import Any, cast

import orjson

from mwe_core import Entry, Fact
from mwe_core.text import index_terms

FACT_COLUMNS = (
    *("seq", "reversed_id", "text", "wiki", "page", "kind", "owner", "sender", "allow", "topics"),
    *("created", "verified", "valid_from", "valid_to", "status", "superseded_by", "decay_reason"),
    "external_id",
)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_UNSEARCHED = ("forgotten", "skipped")


@lru_cache(maxsize=256)
def micros(at: datetime | None) -> int | None:
    return None if at is None else (at - _EPOCH) // _MICROSECOND


@lru_cache(maxsize=256)
def _moment(count: int) -> datetime:
    return _EPOCH + count * _MICROSECOND


@lru_cache(maxsize=256)
def audience_of(owner: str, sender: str, allow: tuple[str, ...]) -> int:
    """A hash of the readers, so that a writer need not look the number up."""
    readers = lines(*sorted({owner, sender, *allow})).encode()
    return int.from_bytes(blake2b(readers, digest_size=8).digest(), signed=True)


def lines(*items: str) -> str:
    """A list as text, with a line break on both sides of each item so that one can be matched."""
    return "\n".join(("", *items, "")) if items else ""


def _items(text: str) -> tuple[str, ...]:
    return tuple(text[1:-1].split("\n")) if text else ()


def fact_row(fact: Fact, seq: int) -> tuple[Any, ...]:
    """In the order of the table's columns, as is `entry_row`."""
    terms = [] if fact.status in _UNSEARCHED else index_terms(fact.text)
    return (
        seq,
        audience_of(fact.owner, fact.sender, fact.allow),
        fact.status,
        micros(fact.valid_from),
        micros(fact.valid_to),
        len(terms),
        fact.id[::-1],
        fact.wiki,
        fact.page,
        fact.kind,
        fact.owner,
        fact.sender,
        lines(*fact.allow),
        lines(*fact.topics),
        micros(fact.created),
        micros(fact.verified),
        fact.superseded_by,
        fact.decay_reason,
        fact.external_id,
        fact.text,
        " ".join(terms),
    )


def fact_from(row: tuple[Any, ...]) -> Fact:
    """From the values of `FACT_COLUMNS`. A million facts share their few names."""
    return Fact(
        id=row[1][::-1],
        text=row[2],
        wiki=intern(row[3]),
        page=row[4] and intern(row[4]),
        kind=intern(row[5]),
        owner=intern(row[6]),
        sender=intern(row[7]),
        allow=_items(row[8]),
        topics=_items(row[9]),
        created=_moment(row[10]),
        verified=None if row[11] is None else _moment(row[11]),
        valid_from=_moment(row[12]),
        valid_to=None if row[13] is None else _moment(row[13]),
        status=cast(Any, intern(row[14])),
        superseded_by=row[15],
        decay_reason=row[16],
        external_id=row[17],
    )


def entry_row(entry: Entry, seq: int, fact_seqs: dict[str, int]) -> tuple[Any, ...]:
    return (
        seq,
        micros(entry.at),
        entry.actor,
        entry.action,
        entry.wiki,
        entry.fact_id and fact_seqs[entry.fact_id],
        entry.other_id and fact_seqs[entry.other_id],
        entry.reason,
        entry.similarity,
        None if entry.before is None else orjson.dumps(entry.before).decode(),
    )


def entry_from(row: tuple[Any, ...]) -> Entry:
    at, actor, action, wiki, fact, other, reason, similarity, before = row
    return Entry(
        _moment(at),
        actor,
        action,
        wiki,
        fact and fact[::-1],
        other and other[::-1],
        reason,
        similarity,
        before and orjson.loads(before),
    )
