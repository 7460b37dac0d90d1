"""The parts that operations work with, each made when it is first needed."""

import os
import threading
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mwe_core.home import settings
from mwe_core.home.store_mark import StoreMark
from mwe_core.home.tree import PageTree
from mwe_core.model.errors import InvalidInput, PluginError, StoreError
from mwe_core.model.facts import Entry
from mwe_core.seams import Curator, Embedder, FactQuery, Metric, Reranker, Setup, Store
from mwe_core.seams.registry import SEAMS, Registry, check_object, name_in

if TYPE_CHECKING:
    from mwe_core.dedup.matcher import Matcher

_DEFAULT_STORE = settings.DEFAULTS["store"]


class Engine:
    def __init__(self, home: Path, chosen: Mapping[str, Any], plugins: Iterable[object]) -> None:
        """`chosen` holds a name, a ready object or None for each seam."""
        self.home = home
        self.tree = PageTree(home)
        self._store_mark = StoreMark(home)
        self.registry = Registry(plugins)
        self._given = {
            seam: part
            for seam, part in chosen.items()
            if part is not None and not isinstance(part, str)
        }
        self._names = {seam: part for seam, part in chosen.items() if isinstance(part, str)}
        self._names |= {seam: type(part).__name__ for seam, part in self._given.items()}
        self.settings = settings.load(home, self._names)
        self._made: dict[tuple[str, str], Any] = {}
        self._checked: set[str] = set()
        self._making = threading.RLock()
        self._store_is_there = False

    @property
    def store(self) -> Store:
        """The store, unless it is empty though the home has used one: then it was lost."""
        store: Store = self.part("store")
        if not self._store_is_there and self._store_mark.is_set():
            with store.reading() as transaction:
                if not (transaction.revision() or transaction.count(FactQuery(readers=None))):
                    raise self._missing_store()
            self._store_is_there = True
        return store

    @property
    def metric(self) -> Metric:
        metric: Metric = self.part("metric")
        return metric

    @property
    def embedder(self) -> Embedder | None:
        return None if self.settings.parts["embedder"] == "none" else self.part("embedder")

    @property
    def reranker(self) -> Reranker | None:
        return None if self.settings.parts["reranker"] == "none" else self.part("reranker")

    @property
    def serves_everyone(self) -> bool:
        """Whether the pages hold every fact, as they may if no other home has the store."""
        if self.settings.everyone:
            return True
        # The default is a file in this home. The same store as an object may be another home's.
        if "store" not in self._given and self.settings.parts["store"] == _DEFAULT_STORE:
            return not os.path.islink(f"{self.home}{os.sep}mwe.db")
        return not getattr(self.part("store"), "shared", True)

    def note_stored(self, entries: Iterable[Entry]) -> None:
        """Call this after a commit. Once a fact is stored, an empty store is a missing one."""
        if any(entry.fact_id for entry in entries):
            self._store_is_there = True
            self._store_mark.set()

    def part(self, seam: str, spec: str | None = None) -> Any:
        """The configured part for a seam, or the one that `spec` names."""
        if spec is None and seam in self._given:
            if seam not in self._checked:
                check_object(seam, self._given[seam])
                self._checked.add(seam)
            return self._given[seam]
        key = seam, spec or self.settings.parts[seam]
        if key[1] == "none":
            raise PluginError(
                f"This needs the setting {seam}. Choose one with `mwe config {seam} NAME`."
            )
        if key not in self._made:
            with self._making:
                if key not in self._made:
                    options = self.settings.options.get(name_in(key[1]), {})
                    setup = Setup(self.home, key[1], options, self.part)
                    self._made[key] = self.registry.make(seam, setup)
        return self._made[key]

    def matcher(
        self,
        threshold: float | None = None,
        curator: str | None = None,
        metric: str | None = None,
        merging: bool = False,
    ) -> Matcher:
        from mwe_core.dedup.matcher import Matcher  # It needs NumPy, which a search does not.

        scorer: Metric = self.part("metric", metric)
        judge: Curator = self.part("curator", curator)
        if threshold is None:
            threshold = self.settings.threshold or scorer.threshold
            if merging:  # What a capture would keep apart is never merged later.
                threshold = max(threshold, getattr(scorer, "merge_threshold", 0.9))
        name = metric or self.settings.parts["metric"]
        embedder = self.part("embedder") if hasattr(scorer, "score_embedded") else None
        return Matcher(scorer, judge, settings.clean_threshold(threshold), name, embedder)

    def sole_pass(self) -> AbstractContextManager[bool]:
        with self.tree.lock():  # It makes the home, private, before the store puts a lock in it.
            return self.store.sole_pass()

    def configure(self, key: str, value: str | None) -> None:
        """Save a setting, or remove it for None, and use it from now on."""
        key = key.lower()
        settings.check_key(key)
        typed: object = value
        if value is None:
            pass
        elif key == "threshold":
            typed = settings.clean_threshold(value)
        elif key == "everyone":
            typed = settings.clean_flag(settings.option_value(value.lower()))
        elif key == "matching":
            typed = settings.clean_matching(value)
        elif key not in SEAMS:
            typed = settings.option_value(value)
        elif not value == settings.DEFAULTS[key] == "none":
            self.registry.factory(key, value)
            if key == "store":
                self.part(key, value)  # A URL that cannot work is refused before it is saved.
        if isinstance(value, str) and not value.isprintable():
            raise InvalidInput(f"The value of {key} holds a character that cannot be printed.")
        with self.tree.lock():
            settings.save(self.home, key, typed)
        self.close()
        self.settings = settings.load(self.home, self._names)

    def close(self) -> None:
        """Close the store, unless the caller made it."""
        made, self._made, self._store_is_there = self._made, {}, False
        for (seam, _), part in made.items():
            if seam == "store":
                part.close()

    def _missing_store(self) -> StoreError:
        return StoreError(
            f"The store is missing: the home {self.home} has stored facts, but its store "
            f"({self.settings.shown()['store']}) is gone or empty. Put it back, correct the "
            "setting `store`, restore a backup, or run `mwe import ARCHIVE`. To start afresh, "
            "move the home aside: its pages still hold the current texts."
        )
