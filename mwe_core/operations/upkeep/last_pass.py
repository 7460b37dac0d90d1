"""What the last compile left behind, and what that says of the work which waits."""

from functools import cache, partial
from pathlib import Path
from typing import Any

from mwe_core.operations.actor import Actor
from mwe_core.operations.engine import Engine
from mwe_core.operations.pages import pending_renders
from mwe_core.operations.upkeep import bookmarks, suspects
from mwe_core.operations.upkeep.survey import PastedInto
from mwe_core.seams import Transaction


def path(engine: Engine) -> Path:
    """Beside the render records, so that it cannot outlive them."""
    return engine.home / ".mwe" / "rendered" / ".compiled.json"


def recall(engine: Engine) -> dict[str, Any]:
    """Nothing if the file is damaged, so that the next pass reads every page."""
    last = bookmarks.recall(path(engine))
    wikis = last.get("wikis")
    return last if isinstance(wikis, dict) and all(map(_is_sound, wikis.values())) else {}


def pasted_since(engine: Engine, last: dict[str, Any]) -> PastedInto:
    stamps = {wiki: before["stamps"] for wiki, before in last.get("wikis", {}).items()}
    return cache(partial(suspects.pasted_into, engine, stamps))


def named_since(transaction: Transaction, last: dict[str, Any]) -> dict[str, set[str]] | None:
    news = bookmarks.entries_since(transaction, last.get("mark"))
    return None if news is None else suspects.pages_named_by(transaction, news)


def count_pending_renders(engine: Engine, actor: Actor) -> int:
    """Among the facts that the actor reads. Pages that the last pass left in order have none."""
    transaction, last = actor.transaction, recall(engine)
    named, locations = named_since(transaction, last), []
    for wiki in actor.wiki_names():
        before = last.get("wikis", {}).get(wiki)
        pages: set[str | None] = {None}
        served = before and (before["readers"] is None or actor.principals <= {*before["readers"]})
        if named is not None and served:
            failed = (page for page, stamp in before["stamps"].items() if not stamp)
            pages = {*named.get(wiki, ()), *failed}
        for page in pages:
            locations += transaction.locations(
                actor.query(wiki=wiki, page=page, statuses=["active"])
            )
    return sum(map(len, pending_renders(engine, locations).values()))


def _is_sound(before: object) -> bool:
    match before:
        case {"stamps": dict(), "readers": None}:
            return True
        case {"stamps": dict(), "readers": list(readers)}:
            return all(isinstance(reader, str) for reader in readers)
    return False
