"""Taking in an archive as it is, past dedup and vetoes. It is for the operator alone."""

import logging
from collections.abc import Callable
from pathlib import Path

from mwe_core.formats.archive import Archive, read_archive
from mwe_core.formats.lines import Source
from mwe_core.home import files
from mwe_core.home.paths import check_path
from mwe_core.model.errors import WikiError
from mwe_core.model.facts import Entry
from mwe_core.model.names import GLOBAL, name_of
from mwe_core.model.results import Imported
from mwe_core.operations import index_record
from mwe_core.operations.actor import NAMES, Account, Actor, save_account
from mwe_core.operations.bulk import collector_paused
from mwe_core.operations.drafting import placed
from mwe_core.operations.engine import Engine
from mwe_core.operations.importing import BATCH_ROWS
from mwe_core.operations.indexing import index
from mwe_core.operations.upkeep.compile import Compilation
from mwe_core.operations.upkeep.household import Household
from mwe_core.seams import FactQuery, JournalQuery, Store, Transaction

_SPELLINGS = ("spelling", "named_as")

log = logging.getLogger("mwe")


@collector_paused()
def import_archive(
    engine: Engine, user: str, source: Source, progress: Callable[[int], None]
) -> Imported:
    """All rows go in together or not at all. A fact whose id is there already is left as it is."""
    archive = read_archive(source)
    for page in {fact.page for fact in archive.facts.values() if fact.page}:
        check_path(page)
    store: Store = engine.part("store")  # Even a missing one, since this is how it comes back.
    with store.reading() as transaction:
        build = index_record.read(transaction)
    searched = [fact for fact in archive.facts.values() if fact.status in ("active", "superseded")]
    batches = []
    for start in range(0, len(searched), BATCH_ROWS):
        batch = searched[start : start + BATCH_ROWS]
        batches.append((batch, index(engine, build, batch)))
        progress(start + len(batch))
    heard: list[Entry] = []
    try:
        with engine.tree.lock():
            with store.writing() as transaction:
                accounts = _add_names(transaction, archive)
                Actor(transaction, user)  # Refuses an importer whose name the archive gives away.
                new, entries = _add_rows(engine, transaction, archive)
                for batch, indexed in batches:
                    filed = {at: fact for at, fact in enumerate(batch) if fact.id in new}
                    indexed.write(transaction, filed)
                residents = _residents(Household(engine, transaction, user), archive, accounts)
            heard = entries + _arrivals(archive, new, entries)
            engine.note_stored(heard)
            engine.tree.residents.add([user, *residents])
            pages = {
                Path(engine.tree.folder(wiki), page): data for wiki, page, data in archive.pages
            }
            differing = [path for path, data in pages.items() if not _add_page(path, data)]
    finally:
        engine.registry.observe(heard)
    for path in differing:  # Outside the lock, since stderr may be a pipe that nobody reads.
        log.warning("%s is there already, and was kept. Its facts are added to it.", path)
    with engine.store.reading() as transaction:
        household = Household(engine, transaction, user)
    with engine.sole_pass() as ours:
        if ours:
            Compilation(engine, user, household).run(thorough=True)
    return Imported(captured=len(new), skipped=len(archive.facts) - len(new))


def _add_names(transaction: Transaction, archive: Archive) -> dict[str, Account]:
    accounts = dict(archive.names)
    # One user's export names wikis and groups that it does not hold. Left free, a group's name
    # could be taken by anyone, who would then read its facts.
    principals = {reader for fact in archive.facts.values() for reader in fact.readers}
    principals.update(one for account in archive.names.values() for one in account["shared_with"])
    for principal in principals - {GLOBAL}:
        if principal.startswith("group:"):
            group = {"kind": "group", "owner": principal, "shared_with": [principal], "members": []}
            accounts.setdefault(name_of(principal), group)
    # A fact's owner need not hold its wiki, so any other wiki is left without a holder.
    for wiki in {fact.wiki for fact in archive.facts.values()}:
        if (owner := f"user:{wiki}") in principals:
            accounts.setdefault(wiki, {"kind": "user", "owner": owner, "shared_with": []})
    merged = dict(transaction.records(NAMES))
    for name, account in accounts.items():
        held = merged.setdefault(name, account)
        if not _is_same_holder(held, account) or (
            name in archive.names
            and not {*held.get("members", ())} <= {*account.get("members", ())}
        ):
            raise WikiError(
                f"The name {name!r} is someone else's here, so nothing was imported. Import into a "
                "new home."
            )
        if "spelling" not in held:
            merged[name] = held | {key: account[key] for key in _SPELLINGS if key in account}
    groups: dict[str, list[str]] = {}
    for name, account in sorted(merged.items()):
        for member in account.get("members", ()):
            groups.setdefault(member, []).append(name)
            merged.setdefault(
                member, {"kind": "user", "owner": f"user:{member}", "shared_with": []}
            )
    for name, account in merged.items():
        own = {"groups": groups.get(name, [])} if account["kind"] == "user" else {}
        save_account(transaction, name, account | own)
    return accounts


def _is_same_holder(held: Account, account: Account) -> bool:
    """A user whom others have only named may have been given a capital that is not their own."""
    ours, theirs = (one.get("spelling") or one.get("named_as") for one in (held, account))
    start = 0 if "spelling" in held and "spelling" in account else 1
    if ours and theirs and ours[start:] != theirs[start:]:
        return False
    return (held["kind"], held["owner"]) == (account["kind"], account["owner"])


def _add_rows(
    engine: Engine, transaction: Transaction, archive: Archive
) -> tuple[set[str], list[Entry]]:
    """Returns the ids of the new facts, and the new journal entries."""
    present = transaction.locations(FactQuery(readers=None, ids=archive.facts))
    new = archive.facts.keys() - {fact_id for _, _, fact_id in present}
    facts = [fact for fact in archive.facts.values() if fact.id in new]
    pageless = {
        at: fact
        for at, fact in enumerate(facts)
        if fact.page is None and fact.status in ("active", "superseded")
    }
    for at, fact in placed(engine, pageless).items():
        facts[at] = fact
    if facts:
        transaction.add_facts(facts)
    general = transaction.journal(JournalQuery(readers=(), wikis=None))
    known = {(entry.at, entry.action, entry.wiki) for entry in general}
    entries = [
        entry
        for entry in archive.entries
        if not new.isdisjoint((entry.fact_id, entry.other_id))
        or (entry.fact_id is None and (entry.at, entry.action, entry.wiki) not in known)
    ]
    if entries:
        transaction.add_entries(entries)
    for user, run_id, run in archive.runs:
        transaction.put_record(f"runs of {user}", run_id, run)
    return new, entries


def _arrivals(archive: Archive, new: set[str], entries: list[Entry]) -> list[Entry]:
    """Entries for observers alone, of the new facts whose history the archive leaves out."""
    untold = new - {entry.fact_id for entry in entries}
    return [
        Entry(
            fact.created,
            fact.sender,
            "captured" if fact.status == "active" else fact.status,
            fact.wiki,
            fact.id,
        )
        for fact in archive.facts.values()
        if fact.id in untold
    ]


def _residents(household: Household, archive: Archive, accounts: dict[str, Account]) -> list[str]:
    """The users whose pages the home holds from now on, as the one that they came from did.

    Nobody for the importer's own export. It names others too, whose private facts must not follow.
    """
    on_pages = (fact for fact in archive.facts.values() if fact.status == "active" and fact.page)
    if all(map(household.shows, on_pages)):
        return []
    return [name for name, account in accounts.items() if account["kind"] == "user"]


def _add_page(path: Path, data: bytes) -> bool:
    """Whether the file now holds these bytes. One that is there already is kept."""
    try:
        if path.exists():
            return path.read_bytes() == data
        files.replace(str(path), data)
    except OSError as error:
        raise WikiError(
            f"The facts are in, but {path} cannot be written: {error}. Import again."
        ) from error
    return True
