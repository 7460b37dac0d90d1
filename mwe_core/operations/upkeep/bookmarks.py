"""Picking up where the last pass left off, so that a pass costs what has changed since.

A bookmark is a place in the journal. It is kept in a file of the home, with whatever else the pass
needs, since homes may share a store.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import orjson

from mwe_core.home import files
from mwe_core.home.files import Stamp
from mwe_core.home.wikis import best_effort
from mwe_core.model.facts import Entry
from mwe_core.seams import JournalQuery, Transaction

Bookmark = list[Any]

_MOST_ENTRIES = 50_000


def bookmark(transaction: Transaction) -> Bookmark:
    return _bookmark_at(transaction, transaction.revision())


def is_of(transaction: Transaction, mark: Bookmark | None) -> bool:
    """Whether it is a place in this store's history, and not in that of one that was replaced."""
    match mark:
        case [int(revision), *_] if 0 <= revision <= transaction.revision():
            return mark == _bookmark_at(transaction, int(revision))
    return False


def entries_since(transaction: Transaction, mark: Bookmark | None) -> list[Entry] | None:
    """None if they cannot be told, or are so many that everything may as well be looked at."""
    if not (mark and is_of(transaction, mark)) or transaction.revision() - mark[0] > _MOST_ENTRIES:
        return None
    return transaction.journal(JournalQuery(readers=None, since=mark[0]))


def past_own(transaction: Transaction, mark: Bookmark, entries: int) -> Bookmark:
    """Moved past the entries that the pass itself made, if nobody else has made any."""
    return bookmark(transaction) if transaction.revision() == mark[0] + entries else mark


def named_by(entries: list[Entry]) -> set[str]:
    return {entry.fact_id for entry in entries if entry.fact_id}


def recall(path: Path) -> dict[str, Any]:
    """Nothing if the file is missing or damaged."""
    try:
        state = orjson.loads(path.read_bytes())
    except OSError, ValueError:
        return {}
    return state if isinstance(state, dict) else {}


def remember(path: Path, state: Mapping[str, Any], recalled: Mapping[str, Any]) -> None:
    """Best effort: without it, the next pass starts further back."""
    if state != recalled:
        with best_effort(path.parent.name, path.name):
            files.replace(str(path), orjson.dumps(state))


def changed_files(before: Mapping[str, Stamp], now: Mapping[str, Stamp]) -> set[str]:
    """Those that are new, gone or touched. An empty stamp equals no file's."""
    return {name for name, stamp in now.items() if stamp != before.get(name)} | (
        before.keys() - now.keys()
    )


def _bookmark_at(transaction: Transaction, revision: int) -> Bookmark:
    last = transaction.journal(JournalQuery(readers=None, until=revision, limit=1))
    return [revision, *(f"{one.at.isoformat()} {one.action} {one.fact_id}" for one in last)]
