"""Finding the pages that need work. It takes no lock, so a page may be suspected in vain."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress

from mwe_core.home import files, markers
from mwe_core.home.files import Stamp
from mwe_core.home.paths import is_page_path
from mwe_core.home.rendered import chained, digest
from mwe_core.model.errors import LimitExceeded, MweError
from mwe_core.model.facts import Entry
from mwe_core.model.limits import PAGE_BYTES
from mwe_core.model.results import Problem
from mwe_core.operations.engine import Engine
from mwe_core.operations.upkeep.batches import pages_holding
from mwe_core.operations.upkeep.bookmarks import named_by
from mwe_core.operations.upkeep.household import Household
from mwe_core.seams import FactQuery, Transaction

_PAGES_UNDER_ONE_LOCK = 16
_MISNAMED = (
    "It holds regions, but is no page, so they are not kept up. Rename it with only A-Z a-z 0-9 "
    ". _ - and a lower-case .md."
)


def every_page(engine: Engine, household: Household, wiki: str) -> set[str]:
    """Those on disk, those on record and those that facts belong on."""
    with engine.store.reading() as transaction:
        owed = pages_holding(transaction, household.query(wiki))
    return {*owed, *engine.tree.pages(wiki), *engine.tree.record.pages(wiki)}


def pages_named_by(transaction: Transaction, entries: list[Entry]) -> dict[str, set[str]] | None:
    """By wiki, the pages that these entries' facts are on or have left. None if that is unknown."""
    places = transaction.locations(FactQuery(readers=None, ids=named_by(entries)))
    pages: dict[str, set[str]] = {}
    for wiki, page, _ in places:
        if page:
            pages.setdefault(wiki, set()).add(page)
    for entry in entries:
        if entry.action == "moved":
            if not entry.before:  # A purge has erased where it came from.
                return None
            pages.setdefault(entry.wiki, set()).add(entry.before["page"])
    return pages


def misnamed(engine: Engine, wiki: str, names: Iterable[str]) -> Iterator[tuple[str, Problem]]:
    """Markdown files that hold regions, under names that no page can have."""
    for name in sorted(names):
        if name.lower().endswith(".md") and not is_page_path(name):
            with suppress(OSError, LimitExceeded):
                if markers.regions(files.read(f"{engine.tree.folder(wiki)}/{name}", PAGE_BYTES)):
                    yield name, Problem(f"{wiki}/{files.printable(name)}", _MISNAMED)


def pasted_into(
    engine: Engine, stamps: Mapping[str, Mapping[str, Stamp]]
) -> dict[str, set[tuple[str, str]]]:
    """By fact id, the Markdown files with a marker of it, among those changed since `stamps`.

    They are in any folder under `wikis`, and each is given as that folder and its name there.
    """
    found: dict[str, set[tuple[str, str]]] = {}
    for folder in engine.tree.folders():
        before = stamps.get(folder, {})
        for name, stamp in engine.tree.files(folder).items():
            with suppress(OSError, LimitExceeded):
                if stamp != before.get(name):
                    data = files.read(f"{engine.tree.folder(folder)}/{name}", PAGE_BYTES)
                    for fact_id in markers.opened_ids(data.replace(b"\0", b"")):  # Or UTF-16.
                        found.setdefault(fact_id, set()).add((folder, name))
    return found


def out_of_order(
    engine: Engine, household: Household, wiki: str, pages: Iterable[str]
) -> Iterator[set[str]]:
    """Those of the pages that differ from their rows or their record, a few at a time.

    Pages that a region has passed between come together, or a move would look like a deletion.
    """
    groups: dict[str, set[str]] = {}
    for page in sorted(pages):
        with engine.store.reading() as transaction:
            strays = _strays(engine, transaction, household, wiki, page)
            if strays is None:
                continue
            homes = transaction.locations(FactQuery(readers=None, ids=strays, wiki=wiki))
        related = {page, *(home for _, home, _ in homes if home)}
        # The smaller groups join the largest, or a chain of moves would take quadratic time.
        group = max((groups.setdefault(one, {one}) for one in sorted(related)), key=len)
        for one in related - group:
            if (joining := groups[one]) is not group:
                group |= joining
                groups |= dict.fromkeys(joining, group)
    batch: set[str] = set()
    for page in list(groups):
        for member in groups.get(page, ()):
            batch.add(member)
            del groups[member]
        if len(batch) >= _PAGES_UNDER_ONE_LOCK:
            yield batch
            batch = set()
    if batch:
        yield batch


def _strays(
    engine: Engine, transaction: Transaction, household: Household, wiki: str, page: str
) -> Collection[str] | None:
    """The ids of the regions that do not belong on a page, or None if it is in order."""
    try:
        data = engine.tree.read_as_listed(wiki, page) or b""
    except MweError:
        return ()
    regions, recorded = markers.regions(data), engine.tree.record.read(wiki, page)
    owed = {fact.id: fact.text.encode() for fact in transaction.facts(household.query(wiki, page))}
    shown = {one.fact_id: markers.with_line_feeds(one.body) for one in regions}
    placed = {one.fact_id: (one.start, one.end, digest(one.body)) for one in regions}
    is_in_order = (
        shown == owed
        and data.count(b"{{") == data.count(b"}}") == 2 * len(owed)
        and placed == {fact_id: placement[:3] for fact_id, placement in recorded.items()}
        and recorded == chained(recorded)
    )
    return None if is_in_order else shown.keys() - owed.keys()
