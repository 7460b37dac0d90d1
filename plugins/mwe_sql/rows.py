"""Facts and entries as rows, and back."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache
from hashlib import blake2b
from typing import Any

import orjson

from mwe_core import Entry, Fact
from mwe_core.text import index_terms

FACT_COLUMNS = (
    *("seq", "reversed_id", "text", "wiki", "page", "kind", "owner", "sender", "allow", "topics"),
    *("created", "verified", "valid_from", "valid_to", "status", "superseded_by", "decay_reason"),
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
def audience_of(readers: frozenset[str]) -> int:
    """A hash, so that a writer need not look the number up."""
    return int.from_bytes(
        blake2b(lines(*sorted(readers)).encode(), digest_size=8).digest(), signed=True
    )


def lines(*items: str) -> str:
    """A list as text, with a line break on both sides of each item so that one can be matched."""
    return "\n".join(("", *items, "")) if items else ""


def _items(text: str) -> tuple[str, ...]:
    return tuple(text[1:-1].split("\n")) if text else ()


def fact_row(fact: Fact, seq: int) -> dict[str, Any]:
    terms = [] if fact.status in _UNSEARCHED else index_terms(fact.text)
    return {
        "seq": seq,
        "audience": audience_of(fact.readers),
        "status": fact.status,
        "valid_from": micros(fact.valid_from),
        "valid_to": micros(fact.valid_to),
        "term_count": len(terms),
        "reversed_id": fact.id[::-1],
        "wiki": fact.wiki,
        "page": fact.page,
        "kind": fact.kind,
        "owner": fact.owner,
        "sender": fact.sender,
        "allow": lines(*fact.allow),
        "topics": lines(*fact.topics),
        "created": micros(fact.created),
        "verified": micros(fact.verified),
        "superseded_by": fact.superseded_by,
        "decay_reason": fact.decay_reason,
        "text": fact.text,
        "terms": " ".join(terms),
    }


def fact_from(row: tuple[Any, ...]) -> Fact:
    """From the values of `FACT_COLUMNS`."""
    return Fact(
        id=row[1][::-1],
        text=row[2],
        wiki=row[3],
        page=row[4],
        kind=row[5],
        owner=row[6],
        sender=row[7],
        allow=_items(row[8]),
        topics=_items(row[9]),
        created=_moment(row[10]),
        verified=None if row[11] is None else _moment(row[11]),
        valid_from=_moment(row[12]),
        valid_to=None if row[13] is None else _moment(row[13]),
        status=row[14],
        superseded_by=row[15],
        decay_reason=row[16],
    )


def entry_row(entry: Entry, seq: int, fact_seqs: dict[str, int]) -> dict[str, Any]:
    return {
        "seq": seq,
        "at": micros(entry.at),
        "actor": entry.actor,
        "action": entry.action,
        "wiki": entry.wiki,
        "fact": entry.fact_id and fact_seqs[entry.fact_id],
        "other": entry.other_id and fact_seqs[entry.other_id],
        "reason": entry.reason,
        "similarity": entry.similarity,
        "before": None if entry.before is None else orjson.dumps(entry.before).decode(),
    }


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
