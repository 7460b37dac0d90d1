"""Compiling a home: hand edits go into rows, and then rows go onto pages."""

from collections import Counter
from collections.abc import Mapping
from functools import partial

from attrs import evolve

from mwe_core.home.rendered import digest
from mwe_core.model.errors import InvalidInput, MweError
from mwe_core.model.facts import PAGE_EDIT, Fact, new_id
from mwe_core.model.results import Problem
from mwe_core.operations import index_record
from mwe_core.operations.change import Change, changing
from mwe_core.operations.drafting import placed
from mwe_core.operations.engine import Engine
from mwe_core.operations.indexing import Indexed, index
from mwe_core.operations.upkeep.household import Household
from mwe_core.operations.upkeep.survey import Survey
from mwe_core.seams import FactQuery, JournalQuery, Transaction

_BY_HAND = "by hand"


class Compilation:
    def __init__(self, engine: Engine, user: str, household: Household) -> None:
        self._engine, self._user, self._household = engine, user, household
        self.counts: Counter[str] = Counter()
        self.problems: list[Problem] = []

    def run(self, thorough: bool = False) -> None:
        """Pages whose size and time are as last seen are not read, unless `thorough`."""
        tree = self._engine.tree
        last = {} if thorough else tree.last_compiled()
        stamps = tree.stamps()
        with self._engine.store.reading() as transaction:
            seen = [transaction.revision(), self._household.users, self._engine.serves_everyone]
            old = last.get("stamps", {})
            if last.get("seen") == seen and old == stamps:
                return
            suspects = suspect_pages(self._engine, transaction, self._household, stamps, old)
        for wiki, pages in suspects.items():
            stamps.setdefault(wiki, {})
            self._compile(wiki, pages, stamps[wiki])
        tree.save_compiled({"seen": None if self.problems else seen, "stamps": stamps})

    def _compile(self, wiki: str, pages: set[str], stamps: dict[str, list[int]]) -> None:
        engine = self._engine

        def survey(transaction: Transaction) -> Survey:
            on_disk = set(engine.tree.pages(wiki))
            return Survey(engine, transaction, self._household, wiki, pages, on_disk)

        self._follow_respellings(wiki, pages)
        # Once with no lock, to embed the edits, and again under it, when nothing can change.
        with engine.store.reading() as transaction:
            first, build = survey(transaction), index_record.read(transaction)
        edited = [evolve(first.facts[fact_id], text=text) for fact_id, text in first.edits.items()]
        refusals = {}
        for fact in (*edited, *(evolve(first.facts[id_], text=text) for id_, text in first.held)):
            try:
                engine.registry.veto(fact)
            except MweError as refusal:
                refusals[fact.id] = refusal
        try:
            indexed = index(engine, build, edited) if edited else None
        except MweError as refusal:
            indexed, refusals = None, refusals | dict.fromkeys(first.edits, refusal)
        with changing(engine, self._user) as change:
            found = survey(change.transaction)
            for fact_id, text in (*found.edits.items(), *found.held):
                if fact_id in refusals:
                    found.refuse(fact_id, found.facts[fact_id].page, refusals[fact_id])
                elif first.edits.get(fact_id) != text and (fact_id, text) not in first.held:
                    found.spared.add(fact_id)  # Typed in this very moment: the next run has it.
            facts = self._take_in(change, found, edited, indexed)
            change.instead_of_rendering = partial(self._put_out, found, facts, stamps)

    def _follow_respellings(self, wiki: str, pages: set[str]) -> None:
        """Rename a page whose facts another home has moved to the same name in another case."""
        tree = self._engine.tree
        on_disk = {page.lower(): page for page in tree.pages(wiki)}
        for page in pages:
            old = on_disk.get(page.lower(), page)
            if old != page and tree.record.read(wiki, old) and not tree.record.read(wiki, page):
                with tree.lock(), self._engine.store.reading() as transaction:
                    query = FactQuery(readers=None, wiki=wiki, page=old, statuses=["active"])
                    if not transaction.count(query):
                        tree.respell(wiki, old, page)

    def _take_in(
        self, change: Change, found: Survey, edited: list[Fact], indexed: Indexed | None
    ) -> dict[str, Fact]:
        facts = dict(found.facts)
        for fact_id, page in found.moves.items():
            facts[fact_id] = change.update(facts[fact_id], "moved", {"page": page}, _BY_HAND)
        filed = {}
        for at, fact in enumerate(edited):
            if found.edits.get(fact.id) == fact.text and fact.id not in found.spared:
                facts[fact.id] = change.update(
                    facts[fact.id], "edited", {"text": fact.text}, _BY_HAND
                )
                filed[at] = fact
        if indexed:
            indexed.write(change.transaction, filed)
        found.spared.update(found.edits.keys() - {fact.id for fact in filed.values()})
        for fact_id in found.forgets:
            facts[fact_id] = change.update(
                facts[fact_id], "forgotten", {"status": "forgotten"}, _BY_HAND
            )
        for fact_id in found.missing:
            reason = "its region was missing from the page, and is rendered again"
            change.note("similar", found.wiki, fact_id, fact_id, reason, 1.0)
        held = [
            (facts[id_], text) for id_, text in dict.fromkeys(found.held) if id_ not in found.spared
        ]
        for fact, text in held:
            _hold(change, fact, text)
        self._rehouse(change, found, facts)
        self.counts.update(
            edited=len(filed),
            moved=len(found.moves),
            forgotten=len(found.forgets),
            to_review=len(found.missing) + len(held),
        )
        return facts

    def _rehouse(self, change: Change, found: Survey, facts: dict[str, Fact]) -> None:
        """Send facts to the inbox if their page is gone and cannot be made again."""
        locator = self._engine.tree.locator(found.wiki)
        for page in [page for page, sheet in found.sheets.items() if sheet.data is None]:
            homeless = [f for f in facts.values() if f.page == page and self._household.shows(f)]
            try:
                if homeless:
                    locator.locate(page)
            except InvalidInput as error:
                unplaced = dict(enumerate(evolve(fact, page=None) for fact in homeless))
                for fact in placed(self._engine, unplaced).values():
                    values = {"page": fact.page}
                    facts[fact.id] = change.update(
                        facts[fact.id], "moved", values, type(error).__name__
                    )

    def _put_out(
        self, found: Survey, facts: Mapping[str, Fact], stamps: dict[str, list[int]]
    ) -> None:
        self.problems += found.problems
        for page, sheet in found.sheets.items():
            wanted = found.wanted(page, facts)
            versions = {id_: found.versions(found.facts[id_]) for id_ in wanted}
            stamps.pop(page, None)
            try:
                stamp, rendered, swept = self._engine.tree.reconcile(
                    found.wiki, page, sheet.data, wanted, versions
                )
            except MweError as error:
                self.problems.append(Problem(f"{found.wiki}/{page}", str(error)))
                continue
            self.counts.update(rendered=rendered, swept=swept)
            if stamp and not any(id_.encode() in (sheet.data or b"") for id_ in found.spared):
                stamps[page] = stamp
        for problem in found.problems:
            stamps.pop(problem.name.partition("/")[2], None)


def suspect_pages(
    engine: Engine,
    transaction: Transaction,
    household: Household,
    stamps: Mapping[str, Mapping[str, list[int]]],
    old_stamps: Mapping[str, Mapping[str, list[int]]],
) -> dict[str, set[str]]:
    """By wiki, the pages whose file has changed or whose record differs from the rows."""
    tree = engine.tree
    edits = transaction.journal(JournalQuery(readers=None, actions=["edited"]))
    edited = transaction.facts(FactQuery(readers=None, ids={e.fact_id or "" for e in edits}))
    digests = {fact.id: digest(fact.text.encode()) for fact in edited}
    suspects = {}
    for wiki in transaction.records("names"):
        if tree.is_smart(wiki):
            continue
        owed: dict[str, set[str]] = {}
        query = FactQuery(readers=household.readers_in(wiki), wiki=wiki, statuses=["active"])
        for _, page, fact_id in transaction.locations(query):
            owed.setdefault(page, set()).add(fact_id)
        now, before = stamps.get(wiki, {}), old_stamps.get(wiki, {})
        pages = set()
        for page in {*owed, *now, *before, *tree.record.pages(wiki)}:
            recorded = tree.record.read(wiki, page)
            is_current = recorded.keys() == owed.get(page, set()) and all(
                recorded[id_].digest == digests[id_] for id_ in recorded if id_ in digests
            )
            if not (is_current and page in now and now[page] == before.get(page)):
                pages.add(page)
        if pages:
            suspects[wiki] = pages
    return suspects


def _hold(change: Change, fact: Fact, text: str) -> None:
    """Keep a page's text for review, with the readers of the fact that it was typed over."""
    pairs = change.transaction.journal(
        JournalQuery(readers=None, about=[fact.id], actions=["similar"])
    )
    others = change.transaction.facts(FactQuery(readers=None, ids={p.fact_id or "" for p in pairs}))
    if any(other.decay_reason == PAGE_EDIT and other.text == text for other in others):
        return
    held = evolve(
        fact,
        id=new_id(),
        text=text,
        created=change.now,
        valid_from=change.now,
        valid_to=fact.valid_to if fact.status == "active" else None,
        status="skipped",
        superseded_by=fact.id,
        decay_reason=PAGE_EDIT,
        external_id=None,
    )
    change.add([held])
    change.note("similar", fact.wiki, held.id, fact.id, "typed on the page while the fact changed")
