"""What the pages of one wiki mean, now that people may have changed them. It writes nothing.

Only content says what a change means: a stale editor or an old checkout must undo nothing.
"""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from attrs import evolve

from mwe_core.home import markers
from mwe_core.home.loose_text import LooseTexts
from mwe_core.home.rendered import Placement, digest, witnessed
from mwe_core.model.errors import MweError
from mwe_core.model.facts import Fact, clean_text
from mwe_core.model.results import Problem
from mwe_core.operations.engine import Engine
from mwe_core.operations.upkeep.household import Household
from mwe_core.seams import FactQuery, JournalQuery, Transaction

BY_HAND = "by hand"

_GONE = "its region was missing from the page, and is rendered again"
_WENT_BACK = "its region was back on an earlier page, perhaps in a stale save: `mwe move` moves it"


class Sheet(NamedTuple):
    data: bytes | None
    """None if there is no such file."""
    recorded: Mapping[str, Placement]


class Survey:
    def __init__(
        self,
        engine: Engine,
        transaction: Transaction,
        household: Household,
        wiki: str,
        pages: Collection[str],
    ) -> None:
        self._engine, self._transaction, self._household = engine, transaction, household
        self.wiki = wiki
        self.sheets: dict[str, Sheet] = {}
        self.facts: dict[str, Fact] = {}
        self._found: dict[str, list[tuple[str, markers.Region]]] = {}
        self._unreadable: set[str] = set()
        self._earlier: dict[str, dict[str, list[str]]] = {}
        self._forgotten_why: dict[str | None, str | None] = {}
        self.edits: dict[str, str] = {}
        self.moves: dict[str, str] = {}
        self.forgets: list[str] = []
        self.pasted: list[str] = []
        """Facts that were forgotten when they were cut from one page, and are now on another."""
        self.missing: dict[str, str] = {}
        """Why each of these is rendered again, for review."""
        self.held: list[tuple[str, str]] = []
        """A fact's id, and a text from its region that the row will not take."""
        self.spared: set[str] = set()
        """Facts whose regions must stay as they are."""
        self.problems: list[Problem] = []
        self._load(set(pages))
        self._witnesses = {page: self._witnessed(page) for page in self.sheets}
        self._prose = {page: _prose_of(sheet.data or b"") for page, sheet in self.sheets.items()}
        self._with_copies = {at for ones in self._found.values() if ones[1:] for at, _ in ones}
        for fact in self.facts.values():
            if fact.page in self._unreadable:
                self.spared.add(fact.id)
            elif found := self._found.get(fact.id):
                self._weigh_regions(fact, found)
            elif household.shows(fact) and fact.page in self.sheets:
                self._weigh_absence(fact, fact.page)

    def pages_of(self, ids: Collection[str]) -> set[str | None]:
        """Where these facts belong, and where their regions are."""
        found = (page for fact_id in ids for page, _ in self._found.get(fact_id, ()))
        return {*found, *(self.facts[fact_id].page for fact_id in ids)}

    def wanted(self, page: str, facts: Mapping[str, Fact]) -> dict[str, str | None]:
        """The text that each fact should have on a page, or None if it should not be there."""
        sheet = self.sheets[page]
        ids = [*sheet.recorded, *(region.fact_id for region in markers.regions(sheet.data or b""))]
        known = {id_: facts[id_] for id_ in ids if id_ in facts}
        known |= {fact.id: fact for fact in facts.values() if fact.page == page}
        return {
            fact.id: fact.text if fact.page == page and self._household.shows(fact) else None
            for fact in known.values()
            if fact.id not in self.spared
        }

    def versions(self, fact: Fact) -> list[str]:
        return [fact.text, *self._earlier.get(fact.id, {}).get("text", ())]

    def _load(self, pages: set[str]) -> None:
        """Read these pages, and then the home page of any fact that strays onto them."""
        while pages:
            ids: set[str] = set()
            for page in sorted(pages):
                ids.update(self._read(page))
                here = FactQuery(readers=None, wiki=self.wiki, page=page, statuses=["active"])
                ids.update(fact_id for _, _, fact_id in self._transaction.locations(here))
            facts = self._transaction.facts(FactQuery(readers=None, ids=ids, wiki=self.wiki))
            self.facts |= {fact.id: fact for fact in facts}
            homes = {fact.page for fact in facts if fact.page and self._household.shows(fact)}
            pages = homes - self.sheets.keys() - self._unreadable
        actions = ["edited", "moved", "forgotten"]
        query = JournalQuery(readers=None, about=self.facts, actions=actions)
        for entry in self._transaction.journal(query):
            if entry.action == "forgotten":
                self._forgotten_why[entry.fact_id] = entry.reason
            for name, value in (entry.before or {}).items():
                self._earlier.setdefault(entry.fact_id or "", {}).setdefault(name, []).append(value)

    def _read(self, page: str) -> Iterator[str]:
        tree = self._engine.tree
        try:
            data = tree.read_as_listed(self.wiki, page)
        except MweError as error:
            self._unreadable.add(page)
            self.problems.append(Problem(f"{self.wiki}/{page}", str(error)))
            return
        self.sheets[page] = Sheet(data, tree.record.read(self.wiki, page))
        yield from self.sheets[page].recorded
        for region in markers.regions(data or b""):
            yield region.fact_id
            if region.body.strip():
                self._found.setdefault(region.fact_id, []).append((page, region))

    def _weigh_regions(self, fact: Fact, found: list[tuple[str, markers.Region]]) -> None:
        page, main = next((one for one in found if one[0] == fact.page), found[0])
        # Among copies of other regions, it is part of an old copy of a page, and was not pasted.
        was_cut = self._was_deleted_by_hand(fact) and page not in self._with_copies
        as_if_back = evolve(fact, status="active") if was_cut else fact
        may_change = self._household.shows(as_if_back) and self._household.may_change(fact)
        home = self.sheets.get(fact.page or "")
        rendered = home.recorded.get(fact.id) if home else None
        # One that is on record there was left by a move of mwe's own.
        if page != fact.page and may_change and fact.id not in self.sheets[page].recorded:
            if fact.id in self._witnesses.get(fact.page or "", ()) or not self._was_on(fact, page):
                self.moves[fact.id] = page
                self.pasted += [fact.id] if was_cut else []
            elif rendered and not was_cut:
                self.missing[fact.id] = _WENT_BACK
        may_change = may_change and (not was_cut or fact.id in self.moves)
        for where, region in found:
            text = self._new_text(fact, where, region)
            if text is None:
                continue
            has_history = len(self.versions(fact)) > 1
            row_changed = rendered.digest != digest(fact.text.encode()) if rendered else has_history
            in_place = region is main and where == self.moves.get(fact.id, fact.page)
            if may_change and in_place and not row_changed:
                self.edits[fact.id] = text
            else:
                self.held.append((fact.id, text))

    def _was_deleted_by_hand(self, fact: Fact) -> bool:
        return fact.status == "forgotten" and self._forgotten_why.get(fact.id) == BY_HAND

    def _was_on(self, fact: Fact, page: str) -> bool:
        if page.lower() == (fact.page or "").lower():
            return False
        return page in self._earlier.get(fact.id, {}).get("page", ())

    def _new_text(self, fact: Fact, page: str, region: markers.Region) -> str | None:
        """The region's text, if a person wrote it."""
        body, rendered = (
            markers.with_line_feeds(region.body),
            self.sheets[page].recorded.get(fact.id),
        )
        if not fact.text or (rendered and rendered.digest == digest(body)):
            return None
        if any(body == text.encode() for text in self.versions(fact)):
            return None
        try:
            return clean_text(body.decode(errors="surrogateescape"))
        except MweError as error:
            self.refuse(fact.id, page, error)
            return None

    def refuse(self, fact_id: str, page: str | None, error: MweError) -> None:
        """Leave a hand edit on its page, since the store cannot take it."""
        self.spared.add(fact_id)
        self.problems.append(Problem(f"{self.wiki}/{page}", f"the edit of {fact_id}: {error}"))

    def _witnessed(self, page: str) -> set[str]:
        recorded = self.sheets[page].recorded
        present = [id_ for id_ in recorded if any(at == page for at, _ in self._found.get(id_, ()))]
        return witnessed(recorded, present)

    def _weigh_absence(self, fact: Fact, page: str) -> None:
        sheet, prose = self.sheets[page], self._prose[page]
        rendered = sheet.recorded.get(fact.id)
        if rendered is None or sheet.data is None:
            return  # A pending render, or a whole page gone.
        is_unchanged = rendered.digest == digest(fact.text.encode())
        if fact.id in self._witnesses[page] and is_unchanged and self._household.may_change(fact):
            # Broken or deleted markers are an accident. Only a text that is gone was deleted.
            loose = LooseTexts([fact.text], whole_lines=True)
            if fact.id.encode() not in prose and loose.blot(prose) == prose:
                self.forgets.append(fact.id)
                return
        self.missing[fact.id] = _GONE


def _prose_of(page: bytes) -> bytes:
    """All but the regions that hold a text. An emptied one leaves its id."""
    parts = []
    for _, prose, region in markers.split(page):
        parts.append(prose.strip())
        if region and not region.body.strip():
            parts.append(region.fact_id.encode())
    return b"\n".join(filter(None, parts))
