"""Values to test a plugin with."""

from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np

from mwe_core.model.facts import Action, Entry, Fact, new_id
from mwe_core.seams import FactQuery, Vectors

EVERYTHING = FactQuery(readers=None)


def day(number: int) -> datetime:
    return datetime(2025, 1, 1, 12, 30, 15, 123456, UTC) + timedelta(days=number)


def fact(text: str = "The kiln is serviced on Fridays", user: str = "ana", **fields: Any) -> Fact:
    """A fact with a new id, private to the user unless `fields` say otherwise."""
    own: dict[str, Any] = {"id": new_id(), "wiki": user, "page": "inbox.md"}
    own |= {"owner": f"user:{user}", "sender": f"user:{user}"}
    own |= {"created": day(0), "valid_from": day(0)}
    return Fact(text=text, **own | fields)


def assorted_facts() -> list[Fact]:
    """Each differs from the first in a way that a query can ask about."""
    return [
        fact(),
        fact(user="ben"),
        fact(user="anabel"),
        fact(user="ben", allow=("global",)),
        fact(user="ben", allow=("group:team", "user:zoe")),
        fact(owner="group:team", wiki="team"),
        fact(sender="user:zoe"),
        fact(page="plans/q3.md", kind="decision"),
        fact(topics=("art", "100%")),
        fact(topics=("party",)),
        fact(status="superseded", valid_to=day(5)),
        fact(valid_from=day(5)),
    ]


def fact_queries(facts: list[Fact]) -> list[FactQuery]:
    """Each condition on `assorted_facts`, for several readers."""
    values: dict[str, list[Any]] = {
        "ids": [[], [facts[1].id, facts[0].id, new_id()]],
        "id_ending": [facts[0].id[-8:], facts[1].id, facts[0].id[:8], "%"],
        "statuses": [[], ["active"], ["superseded", "forgotten"]],
        "wiki": ["ana", "team"],
        "page": ["plans/q3.md", "plans/Q3.md"],
        "owner": ["group:team"],
        "kind": ["decision"],
        "topic": ["art", "100%", "%"],
        "started_by": [day(4), day(5)],
        "unended_at": [day(4), day(5)],
    }
    conditions = [{name: value} for name, own in values.items() for value in own]
    conditions += [{}, {"wiki": "ana", "kind": "memory", "statuses": ["active"]}]
    readers = (None, (), ("user:ana",), ("user:zoe",), ("user:an_",), ("group:team", "global"))
    return [FactQuery(readers=own, **condition) for own in readers for condition in conditions]


def entry(action: Action, *facts: Fact, wiki: str = "ana", **fields: Any) -> Entry:
    """An entry that names up to two facts."""
    fact_id, other_id = [*(one.id for one in facts), None, None][:2]
    return Entry(day(0), "user:ana", action, wiki, fact_id, other_id, **fields)


def unit_vectors(count: int, dimensions: int = 16, seed: int = 0) -> Vectors:
    rows = np.random.default_rng(seed).standard_normal((count, dimensions), np.float32)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return rows
