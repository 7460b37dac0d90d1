"""Compiling a home: which pages may have changed since the last time, and putting those in order.

A page is looked at if its size or time has changed, or the journal has news of one of its facts.
"""

import os
from contextlib import suppress
from typing import Any

from mwe_core.home import files, paths
from mwe_core.home.files import Stamp
from mwe_core.operations.actor import NAMES
from mwe_core.operations.engine import Engine
from mwe_core.operations.upkeep import bookmarks, last_pass, suspects
from mwe_core.operations.upkeep.household import Household
from mwe_core.operations.upkeep.reconciler import Reconciler


class Compilation:
    def __init__(self, engine: Engine, user: str, household: Household) -> None:
        self._engine, self._household = engine, household
        self._last = last_pass.recall(engine)
        pasted_into = last_pass.pasted_since(engine, self._last)
        self._reconciler = Reconciler(engine, user, household, pasted_into)
        self.counts, self.problems = self._reconciler.counts, self._reconciler.problems

    def run(self, thorough: bool = False) -> None:
        """`thorough` looks at every page."""
        engine, household = self._engine, self._household
        last = {} if thorough else self._last
        with engine.store.reading() as transaction:
            mark, names = bookmarks.bookmark(transaction), list(transaction.records(NAMES))
            named = last_pass.named_since(transaction, last)
        wikis: dict[str, Any] = {}
        for wiki in names:
            before = last.get("wikis", {}).get(wiki)
            stamps, readers = _stamps(engine, wiki), household.readers_in(wiki)
            changed = bookmarks.changed_files(before["stamps"] if before else {}, stamps)
            if ("_meta.md" in changed or "_meta.md" not in stamps) and engine.tree.is_smart(wiki):
                continue
            wikis[wiki] = {"readers": readers, "stamps": stamps}
            if named is None or before is None or before["readers"] != readers:
                pages = suspects.every_page(engine, household, wiki)
            else:
                pages = {*named.get(wiki, ()), *filter(paths.is_page_path, changed)}
            for name, problem in suspects.misnamed(engine, wiki, changed):
                self.problems.append(problem)
                stamps[name] = []
            stamps |= self._reconciled(wiki, pages)
            for name in changed:
                if name != files.printable(name):  # JSON cannot hold it, so each pass reads it.
                    stamps.pop(name, None)
        for wiki in self._reconciler.owed.keys() & wikis.keys():
            wikis[wiki]["stamps"] |= self._reconciled(wiki, self._reconciler.owed[wiki])
        with engine.store.reading() as transaction:
            mark = bookmarks.past_own(transaction, mark, self._reconciler.journalled)
        bookmarks.remember(last_pass.path(engine), {"mark": mark, "wikis": wikis}, last)

    def _reconciled(self, wiki: str, pages: set[str]) -> dict[str, Stamp]:
        stamps: dict[str, Stamp] = {}
        for batch in suspects.out_of_order(self._engine, self._household, wiki, pages):
            stamps |= self._reconciler.reconcile(wiki, batch)
        return stamps


def _stamps(engine: Engine, wiki: str) -> dict[str, Stamp]:
    """It also removes what a killed writer left half written."""
    folder = engine.tree.folder(wiki)
    stamps = dict(files.walk(folder))
    for name in [name for name in stamps if name.endswith(files.TEMPORARY)]:
        with engine.tree.lock(), suppress(OSError):
            os.unlink(f"{folder}{os.sep}{name}")
    return stamps
