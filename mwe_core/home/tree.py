"""Facts on a home's pages. Whoever changes them holds `lock`, and takes that before the store's."""

import os
from collections.abc import Collection, Container, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from mwe_core.home import editing, files, markers
from mwe_core.home.rendered import Placement, RenderRecord, chained, marked_again, without
from mwe_core.home.residents import Residents
from mwe_core.home.wikis import WikiFolders, best_effort
from mwe_core.model.errors import MweError
from mwe_core.model.facts import Fact


class PageTree(WikiFolders):
    def __init__(self, home: Path) -> None:
        super().__init__(str(home / "wikis"))
        self._lock = str(home / ".mwe" / "pages.lock")
        self.residents = Residents(str(home / ".mwe" / "users"))
        self.record = RenderRecord(str(home / ".mwe" / "rendered"))

    def lock(self) -> AbstractContextManager[None]:
        return files.locked(self._lock)

    def render(
        self, wiki: str, page: str, facts: Sequence[Fact], earlier: Sequence[Fact] = ()
    ) -> None:
        """Make a page agree with these facts: show those that belong on it and cut the rest.

        `earlier` holds what they were before an edit, so that it is not taken for a hand edit.
        """
        wanted = {
            fact.id: fact.text if fact.status == "active" and fact.page == page else None
            for fact in facts
        }
        expendable: dict[str, list[str]] = {}
        for fact in (*facts, *earlier):
            expendable.setdefault(fact.id, []).append(fact.text)
        restored = {fact.id for fact in earlier if fact.status in ("forgotten", "superseded")}
        old = self.read(wiki, page) or b""
        # A region that was on the page before does not show that this is the page's newest copy.
        follows_doubt = self.record.ends_again(wiki, page)
        if not follows_doubt and (spliced := editing.splice(old, wanted, expendable)):
            new, amendments, placements = spliced
            if new != old:
                self.write(wiki, page, new)
            with best_effort(wiki, page):
                self.record.add(wiki, page, marked_again(placements, restored), amendments)
            return
        recorded = self.record.read(wiki, page)
        unmarked = editing.without_unmarked(old, recorded, expendable)
        new, placements = editing.rewrite(unmarked, wanted, recorded, expendable)
        placements = marked_again(placements, restored)
        if follows_doubt and placements.keys() <= markers.opened_ids(new):
            placements = chained(placements)
        self._commit(wiki, page, old, new, placements)

    def expect(self, wiki: str, page: str, fact_ids: Collection[str]) -> None:
        """Make pending renders of facts that are about to return to a page.

        Were one still on record from its last stay, and its render then failed, upkeep would take
        it for deleted by hand.
        """
        recorded = self.record.read(wiki, page)
        if known := recorded.keys() & fact_ids:
            with suppress(MweError):
                known -= {one.fact_id for one in markers.regions(self.read(wiki, page) or b"")}
        if known:
            with best_effort(wiki, page):
                self.record.replace(wiki, page, without(recorded, known))

    def respell(self, wiki: str, old: str, new: str) -> None:
        source, target = self._path(wiki, old), self._path(wiki, new)
        with best_effort(wiki, new):
            if not os.path.exists(target) or os.path.samefile(source, target):
                recorded = self.record.read(wiki, old)
                os.renames(source, target)
                self.record.replace(wiki, old, {})
                self.record.replace(wiki, new, recorded)

    def reconcile(
        self,
        wiki: str,
        page: str,
        old: bytes | None,
        wanted: Mapping[str, str | None],
        versions: Mapping[str, Collection[str]],
        returned: Container[str],
        spared: Container[str],
    ) -> tuple[int, int] | None:
        """Make a page hold exactly the `wanted` texts, once its hand edits have been taken in.

        `returned` holds the facts that may have been on the page before, and off it since.
        Those in `spared` stay on record, though their regions may be gone.
        Returns the regions written and cut, or None if it was saved again or is not on record.
        """
        recorded = self.record.read(wiki, page)
        shown = {
            one.fact_id: markers.with_line_feeds(one.body) for one in markers.regions(old or b"")
        }
        texts = {fact_id: text for fact_id, text in wanted.items() if text is not None}
        new, placements = editing.rewrite(
            editing.without_unmarked(old or b"", recorded, versions), wanted, recorded, None
        )
        kept = {
            id_: placement
            for id_, placement in placements.items()
            if id_ in texts or id_ in spared or (id_ in shown and id_ not in wanted)
        }
        if old is None:  # With the whole page gone, no copy is known to lack just some regions.
            sound = chained(recorded)
            kept |= {
                id_: kept[id_]._replace(after=one.after)
                for id_, one in recorded.items()
                if id_ in kept and one == sound[id_]
            }
        kept = chained(marked_again(kept, returned))
        if self.read_as_listed(wiki, page) != old:
            return None
        if not self._commit(wiki, page, old or b"", new, kept):
            return None
        written = sum(shown.get(fact_id) != text.encode() for fact_id, text in texts.items())
        return written, len(shown.keys() & (wanted.keys() - texts.keys()))

    def wipe(self, wiki: str, page: str, old: bytes, texts: Mapping[str, Collection[str]]) -> bytes:
        """Take these facts off a page, edited or not. Returns what is left of it."""
        # Even for a region that was cut, the record's lines hold a hash of the text.
        if not any(id_ in texts for id_ in markers.opened_ids(old) | self.record.ids(wiki, page)):
            return old
        new, placements = editing.wipe(old, texts, self.record.read(wiki, page))
        self._commit(wiki, page, old, new, placements)
        return new

    def _commit(
        self, wiki: str, page: str, old: bytes, new: bytes, placements: Mapping[str, Placement]
    ) -> bool:
        """Returns whether the record was written too."""
        if new != old:
            self.write(wiki, page, new)
        with best_effort(wiki, page):
            self.record.replace(wiki, page, placements)
            return True
        return False
