"""Rows that say whose they are. "Likes tea" of two users is two facts."""

from collections.abc import Iterator
from itertools import chain

from mwe_core.formats.columns import column_of
from mwe_core.formats.records import Numbered
from mwe_core.formats.tables import Record
from mwe_core.model.errors import InvalidInput

_ROWS_AHEAD = 50_000


def with_users_named(records: Numbered) -> Numbered:
    """If there are several users, each text starts with its own.

    A long file is not held to find that out: past the rows read ahead, it starts where the second
    user does.
    """
    users: set[str | None] = {None}
    ahead = []
    for row in records:
        ahead.append(row)
        users.add(user_of(row[1]))
        if len(users) > 2 or len(ahead) >= _ROWS_AHEAD:
            break
    return _named(chain(ahead, records), users)


def user_of(record: Record | InvalidInput) -> str | None:
    if isinstance(record, InvalidInput) or len(record) == 1:
        return None
    user = record.get(column_of(record, "whose") or "_")
    if isinstance(user, dict):
        user = user.get("id") or user.get("name") or user
    return None if user is None else " ".join(str(user).split()) or None


def _named(
    records: Iterator[tuple[int, Record | InvalidInput]], users: set[str | None]
) -> Numbered:
    for line, record in records:
        user = user_of(record)
        if len(users) <= 2:
            users.add(user)
        if user and len(users) > 2 and isinstance(record, dict) and str(record["text"]).strip():
            record = record | {"text": f"{user}: {record['text']}"}
        yield line, record
