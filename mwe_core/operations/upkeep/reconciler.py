"""Putting some pages in order: hand edits go into rows, and then rows go onto the pages."""

import logging
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from attrs import evolve

from mwe_core.home import files
from mwe_core.home.files import Stamp
from mwe_core.model.errors import InvalidInput, MweError
from mwe_core.model.facts import PAGE_EDIT, Fact, new_id
from mwe_core.model.results import Problem
from mwe_core.operations import former_readers, index_record
from mwe_core.operations.change import Change, changing
from mwe_core.operations.drafting import placed
from mwe_core.operations.engine import Engine
from mwe_core.operations.indexing import Indexed, index
from mwe_core.operations.upkeep.household import Household
from mwe_core.operations.upkeep.pasts import BY_HAND
from mwe_core.operations.upkeep.survey import PastedInto, Survey
from mwe_core.seams import FactQuery

log = logging.getLogger("mwe")


class Reconciler:
    def __init__(
        self, engine: Engine, user: str, household: Household, pasted_into: PastedInto
    ) -> None:
        self._engine, self._user, self._household = engine, user, household
        self._survey = partial(Survey, engine, household=household, pasted_into=pasted_into)
        self.counts: Counter[str] = Counter()
        self.problems: list[Problem] = []
        self.journalled = 0
        self.owed: dict[str, set[str]] = {}
        """By wiki, the pages of facts whose regions were cut from another wiki's pages."""

    def reconcile(self, wiki: str, pages: set[str]) -> dict[str, Stamp]:
        """Returns the pages' new stamps, which are empty for those that need another look."""
        engine = self._engine
        self._follow_respellings(wiki, pages)
        # Once with no lock, to embed the edits, and again under it, when nothing can change.
        with engine.store.reading() as transaction:
            first = self._survey(transaction, wiki=wiki, pages=pages)
            build = index_record.read(transaction)
        texts = {fact_id: first.facts[fact_id].text for fact_id in first.pasted} | first.edits
        edited = [evolve(first.facts[fact_id], text=text) for fact_id, text in texts.items()]
        refusals = {}
        for fact_id, text in (*first.edits.items(), *first.held):
            try:
                engine.registry.veto(evolve(first.facts[fact_id], text=text))
            except MweError as refusal:
                refusals[fact_id] = refusal
        try:
            indexed = index(engine, build, edited) if edited else None
        except MweError as refusal:
            indexed, refusals = None, refusals | dict.fromkeys(texts, refusal)
        stamps: dict[str, Stamp] = {page: [] for page in pages}
        seen = {*texts.items(), *first.held}
        with changing(engine, self._user) as change:
            found = self._survey(change.transaction, wiki=wiki, pages=pages)
            pasted = {fact_id: found.facts[fact_id].text for fact_id in found.pasted}
            for fact_id, text in (*(pasted | found.edits).items(), *found.held):
                if fact_id in refusals:
                    found.refuse(fact_id, found.facts[fact_id].page, refusals[fact_id])
                elif (fact_id, text) not in seen:
                    found.spared.add(fact_id)  # Typed in this very moment: the next pass has it.
            facts = self._take_in(change, found, edited, indexed)
            change.instead_of_rendering = partial(self._put_out, found, facts, stamps)
        self.journalled += len(change.entries)
        if inboxes := {fact.page or "" for fact in change.updated.values()} - stamps.keys():
            stamps |= self.reconcile(wiki, inboxes)
        return stamps

    def _follow_respellings(self, wiki: str, pages: set[str]) -> None:
        """Rename a page whose facts another home has moved to the same name in another case."""
        tree = self._engine.tree
        spellings = {page.lower(): page for page in pages if tree.record.read(wiki, page)}
        for page in pages:
            old = spellings.get(page.lower(), page)
            if old != page and not tree.record.read(wiki, page):
                with tree.lock(), self._engine.store.reading() as transaction:
                    query = FactQuery(readers=None, wiki=wiki, page=old, statuses=["active"])
                    if not transaction.count(query) and old in tree.pages(wiki):
                        tree.respell(wiki, old, page)

    def _take_in(
        self, change: Change, found: Survey, edited: list[Fact], indexed: Indexed | None
    ) -> dict[str, Fact]:
        facts = dict(found.facts)
        for fact_id in sorted(found.pasted):
            if fact_id not in found.spared:
                facts[fact_id] = change.put_back(facts[fact_id], BY_HAND)
        moves = {id_: page for id_, page in found.moves.items() if facts[id_].status == "active"}
        for fact_id, page in moves.items():
            facts[fact_id] = change.update(facts[fact_id], "moved", {"page": page}, BY_HAND)
        filed = {}
        for at, fact in enumerate(edited):
            if fact.id in found.spared:
                continue
            if found.edits.get(fact.id) == fact.text:
                facts[fact.id] = change.update(
                    facts[fact.id], "edited", {"text": fact.text}, BY_HAND
                )
                self.counts["edited"] += 1
            if fact.id in change.updated and facts[fact.id].text == fact.text:
                filed[at] = fact
        if indexed:
            indexed.write(change.transaction, filed)
        found.spared.update(found.edits.keys() - {fact.id for fact in filed.values()})
        for fact_id in found.forgets:
            facts[fact_id] = change.update(
                facts[fact_id], "forgotten", {"status": "forgotten"}, BY_HAND
            )
        for fact_id, reason in found.missing.items():
            change.note("similar", found.wiki, fact_id, fact_id, reason, 1.0)
        held = [(fact_id, text) for fact_id, text in found.held if fact_id not in found.spared]
        for fact_id, text in held:
            hold(change, facts[fact_id], text, found.held[fact_id, text])
        self._rehouse(change, found, facts)
        self.counts.update(
            moved=len(moves),
            forgotten=len(found.forgets),
            to_review=len(found.missing) + len(held),
        )
        return facts

    def _rehouse(self, change: Change, found: Survey, facts: dict[str, Fact]) -> None:
        """Send facts to the inbox if their page is gone and cannot be made again."""
        locator = self._engine.tree.locator(found.wiki)
        for page in [page for page, sheet in found.sheets.items() if sheet.data is None]:
            with suppress(InvalidInput):
                if locator.locate(page) == page:
                    continue
            here = (one for one in facts.values() if (one.wiki, one.page) == (found.wiki, page))
            homeless = filter(self._household.shows, here)
            unplaced = dict(enumerate(evolve(fact, page=None) for fact in homeless))
            for fact in placed(self._engine, unplaced).values():
                facts[fact.id] = change.update(
                    facts[fact.id], "moved", {"page": fact.page}, "its page cannot be made again"
                )
                self.counts["moved"] += 1

    def _send_home(self, found: Survey) -> None:
        """Before a region of another wiki's fact is cut, see that its own page will get it back."""
        homes: dict[tuple[str, str], list[str]] = {}
        for fact in found.facts.values():
            if fact.wiki != found.wiki and fact.page and self._household.shows(fact):
                homes.setdefault((fact.wiki, fact.page), []).append(fact.id)
        for (wiki, page), ids in homes.items():
            self._engine.tree.expect(wiki, page, ids)
            self.owed.setdefault(wiki, set()).add(page)
        if homes:
            log.warning("A fact cannot change its wiki, so regions were put back on their pages.")

    def _put_out(self, found: Survey, facts: Mapping[str, Fact], stamps: dict[str, Stamp]) -> None:
        tree, spared = self._engine.tree, found.spared
        unsettled = found.pages_of(spared)
        self.problems += found.problems
        self._send_home(found)
        for page, wanted in found.wanted(facts).items():
            data, returned = found.sheets[page].data, found.returned(wanted)
            versions = {id_: found.versions(found.facts[id_]) for id_ in wanted}
            stamps[page] = []
            try:
                done = tree.reconcile(found.wiki, page, data, wanted, versions, returned, spared)
            except MweError as error:
                self.problems.append(Problem(f"{found.wiki}/{page}", str(error)))
                continue
            if done:
                self.counts.update(rendered=done[0], swept=done[1])
            if done and page not in unsettled:
                with suppress(OSError):
                    stamps[page] = files.stamp(f"{tree.folder(found.wiki)}/{page}")


def hold(change: Change, fact: Fact, text: str, reason: str) -> None:
    """Keep a page's text for review, with the readers of the fact that it was typed over."""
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
        **former_readers.for_new_text(change, fact),
    )
    change.restricted.add(held.id)  # Its readers are the fact's, however those were chosen.
    change.add([held])
    change.note("similar", fact.wiki, held.id, fact.id, reason)
