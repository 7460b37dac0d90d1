"""A two-way exchange between a wiki and a folder of notes, against the state at the last one."""

import os

from mwe_core.model.errors import InvalidInput
from mwe_core.model.facts import clean_kind
from mwe_core.model.results import Synced
from mwe_core.notes.folder import NoteFolder
from mwe_core.operations.bulk import collector_paused
from mwe_core.operations.change import changing, reading
from mwe_core.operations.engine import Engine
from mwe_core.operations.tending.collection import BUSY
from mwe_core.operations.tending.exchange import Exchange
from mwe_core.operations.tending.ledger import Ledger
from mwe_core.operations.upkeep import bookmarks


def sync(
    engine: Engine,
    user: str,
    path: str | os.PathLike[str],
    name: str | None,
    private: bool,
    kind: str | None,
) -> Synced:
    folder = NoteFolder(path, create=True)
    kind = None if kind is None else clean_kind(kind)
    with reading(engine, user) as actor:
        wiki = actor.wiki(name)
    if wiki.owner.startswith("user:") and not wiki.shared_with and not private:
        raise InvalidInput(
            f"The wiki {wiki.name!r} is shared with nobody, and a sync would copy it to a folder "
            "that others may read. Name a shared one with --wiki, or confirm with --private."
        )
    pages = (engine.home / "wikis").resolve()
    holds = pages.is_relative_to(folder.root) and "/." not in f"/{pages.relative_to(folder.root)}"
    if holds or folder.root.is_relative_to(pages):  # Notes would go out among private facts.
        raise InvalidInput("The folder overlaps the home's pages. Name a folder apart from them.")
    with (
        engine.sole_pass() as store_is_ours,
        folder.sole_pass() as folder_is_ours,
        collector_paused(),
    ):
        if not (store_is_ours and folder_is_ours):
            return Synced(skipped=BUSY)
        received = None
        while received is None:
            with reading(engine, user) as actor:
                ledger = Ledger(engine, actor, wiki, folder)
                exchange = Exchange(engine, actor, wiki, ledger, kind)
            received = _receive(engine, user, exchange, ledger)
        if exchange.conflicts:  # Or a sync that is killed now would keep their texts twice.
            ledger.save()
        sent = exchange.send()
        ledger.save()
    return Synced(
        received,
        sent,
        len(ledger.withheld),
        tuple(exchange.conflicts),
        tuple(exchange.problems),
        dict(exchange.passed_over),
        tuple(exchange.mended),
    )


def _receive(engine: Engine, user: str, exchange: Exchange, ledger: Ledger) -> int | None:
    """The number of facts that changed, or None if someone else has changed one meanwhile."""
    if exchange.intake.is_empty:
        return 0
    exchange.intake.prepare()
    with changing(engine, user) as change:
        if not exchange.intake.is_current(change):
            return None
        received = exchange.intake.commit(change)
    with engine.store.reading() as transaction:
        ledger.mark = bookmarks.past_own(transaction, ledger.mark, len(change.entries))
    return received
