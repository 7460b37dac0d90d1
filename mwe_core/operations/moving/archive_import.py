"""Taking in an archive as it is, past dedup and vetoes. It is for the operator alone."""

import logging
from collections.abc import Callable
from pathlib import Path

from mwe_core.formats.archive import Archive, read_archive
from mwe_core.formats.lines import Source
from mwe_core.home import files
from mwe_core.home.paths import check_path
from mwe_core.model.errors import WikiError
from mwe_core.model.names import GLOBAL, name_of
from mwe_core.model.results import Imported
from mwe_core.operations import index_record
from mwe_core.operations.actor import NAMES, Account, save_account
from mwe_core.operations.bulk import collector_paused
from mwe_core.operations.drafting import placed
from mwe_core.operations.engine import Engine
from mwe_core.operations.importing import BATCH_ROWS
from mwe_core.operations.indexing import index
from mwe_core.operations.upkeep.compile import Compilation
from mwe_core.operations.upkeep.household import Household
from mwe_core.seams import FactQuery, JournalQuery, Transaction

log = logging.getLogger("mwe")


@collector_paused()
def import_archive(
    engine: Engine, user: str, source: Source, progress: Callable[[int], None]
) -> Imported:
    """All rows go in together or not at all. A fact whose id is there already is left as it is."""
    archive = read_archive(source)
    for page in {fact.page for fact in archive.facts.values() if fact.page}:
        check_path(page)
    with engine.store.reading() as transaction:
        build = index_record.read(transaction)
    searched = [fact for fact in archive.facts.values() if fact.status in ("active", "superseded")]
    batches = []
    for start in range(0, len(searched), BATCH_ROWS):
        batch = searched[start : start + BATCH_ROWS]
        batches.append((batch, index(engine, build, batch)))
        progress(start + len(batch))
    with engine.tree.lock():
        with engine.store.writing() as transaction:
            accounts = _add_names(transaction, archive)
            new = _add_rows(engine, transaction, archive)
            for batch, indexed in batches:
                filed = {at: fact for at, fact in enumerate(batch) if fact.id in new}
                indexed.write(transaction, filed)
        # The home now holds these users' pages, as the one that they came from did.
        engine.tree.residents.add(name for name in accounts if accounts[name]["kind"] == "user")
        for wiki, page, data in archive.pages:
            _add_page(Path(engine.tree.folder(wiki), page), data)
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
    for fact in archive.facts.values():
        kind = "user" if f"user:{fact.wiki}" == fact.owner else "wiki"
        accounts.setdefault(fact.wiki, {"kind": kind, "owner": fact.owner, "shared_with": []})
    merged = dict(transaction.records(NAMES))
    for name, account in accounts.items():
        held = merged.setdefault(name, account)
        if (held["kind"], held["owner"]) != (account["kind"], account["owner"]) or (
            name in archive.names
            and not {*held.get("members", ())} <= {*account.get("members", ())}
        ):
            raise WikiError(
                f"The name {name!r} is someone else's here, so nothing was imported. Import into a "
                "new home."
            )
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


def _add_rows(engine: Engine, transaction: Transaction, archive: Archive) -> set[str]:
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
    return new


def _add_page(path: Path, data: bytes) -> None:
    try:
        if not path.exists():
            files.replace(str(path), data)
        elif path.read_bytes() != data:
            log.warning("%s is there already, and was kept. Its facts are added to it.", path)
    except OSError as error:
        raise WikiError(
            f"The facts are in, but {path} cannot be written: {error}. Import again."
        ) from error
