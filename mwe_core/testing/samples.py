"""Values to test a plugin with."""

from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np

from mwe_core.model.facts import Action, Entry, Fact, new_id
from mwe_core.seams import Vectors


def day(number: int) -> datetime:
    return datetime(2025, 1, 1, 12, 30, 15, 123456, UTC) + timedelta(days=number)


def fact(text: str = "The kiln is serviced on Fridays", user: str = "ana", **fields: Any) -> Fact:
    """A fact with a new id, private to the user unless `fields` say otherwise."""
    own: dict[str, Any] = {"id": new_id(), "wiki": user, "page": "inbox.md"}
    own |= {"owner": f"user:{user}", "sender": f"user:{user}"}
    own |= {"created": day(0), "valid_from": day(0)}
    return Fact(text=text, **own | fields)


def entry(action: Action, *facts: Fact, wiki: str = "ana", **fields: Any) -> Entry:
    """An entry that names up to two facts."""
    fact_id, other_id = [*(one.id for one in facts), None, None][:2]
    return Entry(day(0), "user:ana", action, wiki, fact_id, other_id, **fields)


def unit_vectors(count: int, dimensions: int = 16, seed: int = 0) -> Vectors:
    rows = np.random.default_rng(seed).standard_normal((count, dimensions), np.float32)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return rows
