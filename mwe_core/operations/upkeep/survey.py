"""What the pages of one wiki mean, now that people may have changed them. It writes nothing.

Only content says what a change means: a stale editor or an old checkout must undo nothing.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

from attrs import evolve

from mwe_core.home import markers
from mwe_core.home.conflicts import has_conflict
from mwe_core.home.formatting import KnownTexts
from mwe_core.home.loose_text import LooseTexts
from mwe_core.home.paths import is_page_path
from mwe_core.home.rendered import Placement, digest, marked_again, witnessed
from mwe_core.model.errors import MweError
from mwe_core.model.facts import Fact, clean_text
from mwe_core.model.results import Problem
from mwe_core.operations.engine import Engine
from mwe_core.operations.upkeep.household import Household
from mwe_core.operations.upkeep.pasts import Pasts
from mwe_core.operations.upkeep.retyped import doubt_about
from mwe_core.seams import FactQuery, Transaction

type PastedInto = Callable[[], Mapping[str, Collection[tuple[str, str]]]]
"""Gives `suspects.pasted_into`, which reads files and is seldom needed."""

_GONE = "its region was missing from the page, and is rendered again"
_WENT_BACK = "its region was back on an earlier page, perhaps in a stale save: `mwe move` moves it"
_OTHER_WIKI = "its region was put in another wiki, and a fact cannot change its wiki"
_COPY = "typed on the page in a copy of its region"
_ROW_CHANGED = "typed on the page while the fact changed"
_UNKNOWN = "rendered from a text that the store has lost, perhaps to an older backup or archive"
_CONFLICT = (
    "It holds the markers of a merge conflict, so it is left as it is. Resolve the conflict."
)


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
        pasted_into: PastedInto,
    ) -> None:
        self._engine, self._transaction, self._household = engine, transaction, household
        self.wiki, self._pasted_into = wiki, pasted_into
        self.sheets: dict[str, Sheet] = {}
        self.facts: dict[str, Fact] = {}
        """Those of other wikis too, if their regions are here."""
        self._found: dict[str, list[tuple[str, markers.Region]]] = {}
        self._unreadable: set[str] = set()
        self._known: dict[str, KnownTexts] = {}
        self.edits: dict[str, str] = {}
        self.moves: dict[str, str] = {}
        self.forgets: list[str] = []
        self.pasted: set[str] = set()
        """Facts that were forgotten when they were cut from one page, and are now on another."""
        self.missing: dict[str, str] = {}
        """Why each of these is rendered again, for review."""
        self.held: dict[tuple[str, str], str] = {}
        """By a fact's id and a text from its region, why the row will not take that text."""
        self.spared: set[str] = set()
        """Facts whose regions must stay as they are."""
        self.problems: list[Problem] = []
        self._load(set(pages))
        self._pasts = Pasts(transaction, self.facts)
        self._set_conflicts_aside()
        self._returned = {id_ for id_, fact in self.facts.items() if self._pasts.has_returned(fact)}
        self._witnesses = {page: self._witnessed(page) for page in self.sheets}
        self._with_copies = {at for ones in self._found.values() if ones[1:] for at, _ in ones}
        absent: dict[str, list[Fact]] = {}
        for fact in self.facts.values():
            if fact.id in self.spared or (fact.wiki == wiki and fact.page in self._unreadable):
                self.spared.add(fact.id)
            elif fact.wiki != wiki:
                self._weigh_foreign(fact)
            elif found := self._found.get(fact.id):
                self._weigh_regions(fact, found)
            elif household.shows(fact) and fact.page in self.sheets:
                absent.setdefault(fact.page, []).append(fact)
        for page, facts in absent.items():
            self._weigh_absences(page, facts)

    def pages_of(self, ids: Collection[str]) -> set[str | None]:
        """Where these facts belong, and where their regions are."""
        found = (page for fact_id in ids for page, _ in self._found.get(fact_id, ()))
        return {*found, *(self.facts[fact_id].page for fact_id in ids)}

    def wanted(self, facts: Mapping[str, Fact]) -> dict[str, dict[str, str | None]]:
        """By page, the text that each fact should have there, or None if it should not be there."""
        pages: dict[str, dict[str, str | None]] = {}
        for page, sheet in self.sheets.items():
            ids = [*sheet.recorded, *(one.fact_id for one in markers.regions(sheet.data or b""))]
            pages[page] = {id_: None for id_ in ids if id_ in facts and id_ not in self.spared}
        for fact in facts.values():
            is_here = fact.wiki == self.wiki and fact.id not in self.spared
            if is_here and fact.page in pages and self._household.shows(fact):
                pages[fact.page][fact.id] = fact.text
        return pages

    def returned(self, ids: Collection[str]) -> set[str]:
        """Those that were on their pages before, and are there again once this pass is done."""
        return {
            id_
            for id_ in ids
            if id_ in self._returned
            or id_ in self.pasted
            or (id_ in self.moves and self.moves[id_] in self._pasts.pages[id_])
        }

    def versions(self, fact: Fact) -> list[str]:
        return [fact.text, *self._pasts.texts[fact.id]]

    def refuse(self, fact_id: str, page: str | None, error: MweError) -> None:
        """Leave a hand edit on its page, since the store cannot take it."""
        self.spared.add(fact_id)
        self.problems.append(Problem(f"{self.wiki}/{page}", f"the edit of {fact_id}: {error}"))

    def _load(self, pages: set[str]) -> None:
        """Read these pages, and then the home page of any fact that strays onto them."""
        while pages:
            ids: set[str] = set()
            for page in sorted(pages):
                ids.update(self._read(page))
                here = FactQuery(readers=None, wiki=self.wiki, page=page, statuses=["active"])
                ids.update(fact_id for _, _, fact_id in self._transaction.locations(here))
            facts = self._transaction.facts(FactQuery(readers=None, ids=ids))
            self.facts |= {fact.id: fact for fact in facts}
            own = (fact for fact in facts if fact.wiki == self.wiki)
            homes = {fact.page for fact in own if fact.page and self._household.shows(fact)}
            pages = {one for one in homes if one not in self.sheets and one not in self._unreadable}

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

    def _set_conflicts_aside(self) -> None:
        def versions(fact_id: str) -> list[str]:
            return self.versions(self.facts[fact_id]) if fact_id in self.facts else []

        for page, sheet in list(self.sheets.items()):
            if sheet.data and has_conflict(sheet.data, versions):
                del self.sheets[page]
                self._unreadable.add(page)
                self.spared |= markers.opened_ids(sheet.data) & self.facts.keys()
                self.problems.append(Problem(f"{self.wiki}/{page}", _CONFLICT))

    def _weigh_regions(self, fact: Fact, found: list[tuple[str, markers.Region]]) -> None:
        page = next((where for where, _ in found if where == fact.page), found[0][0])
        # Among copies of other regions, it is part of an old copy of a page, and was not pasted.
        was_cut = self._pasts.was_deleted_by_hand(fact) and page not in self._with_copies
        as_if_back = evolve(fact, status="active") if was_cut else fact
        may_change = self._household.shows(as_if_back) and self._household.may_change(fact)
        home = self.sheets.get(fact.page or "")
        rendered = home.recorded.get(fact.id) if home else None
        # One that is on record there was left by a move of mwe's own.
        if page != fact.page and may_change and fact.id not in self.sheets[page].recorded:
            is_witnessed = fact.id in self._witnesses.get(fact.page or "", ())
            if is_witnessed or not self._pasts.has_left(fact, page):
                self.moves[fact.id] = page
                self.pasted.update([fact.id] if was_cut else [])
            elif rendered and not was_cut:
                self.missing[fact.id] = _WENT_BACK
        may_change = may_change and (not was_cut or fact.id in self.moves)
        earlier = self._pasts.texts[fact.id]
        row_changed = rendered.digest != digest(fact.text.encode()) if rendered else bool(earlier)
        for where, region in found:
            text = self._new_text(fact, where, region)
            if text is None:
                continue
            placed = self.sheets[where].recorded.get(fact.id)
            if placed and placed.digest == digest(region.body):
                self.held[fact.id, text] = _UNKNOWN
            elif found[1:] or where != self.moves.get(fact.id, fact.page):
                self.held[fact.id, text] = _COPY
            elif row_changed or not may_change:
                self.held[fact.id, text] = _ROW_CHANGED
            elif doubt := doubt_about(text, fact.text, earlier):
                self.held[fact.id, text] = doubt
            else:
                self.edits[fact.id] = text

    def _weigh_foreign(self, fact: Fact) -> None:
        """A region of another wiki's fact is a copy, unless it is all that is left of the fact."""
        for page, region in self._found.get(fact.id, ()):
            text = self._new_text(fact, page, region)
            if text is None and self._pasts.was_deleted_by_hand(fact):
                text = None if fact.text in self._pasts.reviewed[fact.id] else fact.text
            if text:
                self.held[fact.id, text] = _OTHER_WIKI

    def _new_text(self, fact: Fact, page: str, region: markers.Region) -> str | None:
        """The region's text, unless the fact has had it, or it has been to review.

        What this home rendered counts too, since the store may have gone back in time.
        """
        body = markers.with_line_feeds(region.body)
        if not fact.text or body == fact.text.encode():
            return None
        text = body.decode(errors="surrogateescape")
        if fact.id not in self._known:
            self._known[fact.id] = KnownTexts(self.versions(fact) + self._pasts.reviewed[fact.id])
        if text in self._known[fact.id]:
            return None
        try:
            return clean_text(text)
        except MweError as error:
            self.refuse(fact.id, page, error)
            return None

    def _witnessed(self, page: str) -> set[str]:
        recorded = self.sheets[page].recorded
        present = [id_ for id_ in recorded if any(at == page for at, _ in self._found.get(id_, ()))]
        # A record that was made anew has only the page's order, so the journal must agree.
        arrival = self._pasts.arrival
        newest = max((arrival[id_] for id_ in present if id_ not in self._returned), default=0)
        found = witnessed(marked_again(recorded, self._returned), present)
        return {id_ for id_ in found if arrival[id_] <= newest}

    def _weigh_absences(self, page: str, facts: list[Fact]) -> None:
        data, recorded = self.sheets[page]
        facts = [fact for fact in facts if fact.id in recorded]  # The others are pending renders.
        if data is None or not facts:
            return
        prose = _prose_of(data)
        cited = markers.cited_ids(prose)
        loose = LooseTexts((fact.text for fact in facts), whole_lines=True).found_in(prose)
        for fact in facts:
            was_deleted = (
                fact.id in self._witnesses[page]
                and recorded[fact.id].digest == digest(fact.text.encode())
                and self._household.may_change(fact)
                # Broken or deleted markers are an accident. Only a text that is gone was deleted.
                and fact.id not in cited
                and fact.text not in loose
            )
            if was_deleted:
                self._weigh_deletion(fact)
            else:
                self.missing[fact.id] = _GONE

    def _weigh_deletion(self, fact: Fact) -> None:
        """It may have been cut to be pasted where upkeep does not look for this wiki's regions."""
        places = {*self._pasted_into().get(fact.id, ())} - {(self.wiki, fact.page)}
        if not places:
            self.forgets.append(fact.id)
        elif any(folder != self.wiki for folder, _ in places):
            self.missing[fact.id] = _OTHER_WIKI
        elif any(is_page_path(name) for _, name in places):
            self.missing[fact.id] = _GONE
        else:
            self.spared.add(fact.id)  # The file is reported, and once it is renamed this is a move.


def _prose_of(page: bytes) -> bytes:
    """All but the regions that hold a text. An emptied one leaves its id."""
    parts = []
    for _, prose, region in markers.split(page):
        parts.append(prose.strip())
        if region and not region.body.strip():
            parts.append(region.fact_id.encode())
    return b"\n".join(filter(None, parts))
