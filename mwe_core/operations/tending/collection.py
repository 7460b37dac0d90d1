"""What consolidation needs of the facts in a store, or of the notes in a folder."""

from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from attrs import define, field

from mwe_core.dedup.matcher import Matcher
from mwe_core.dedup.sieve import Rules, Textual
from mwe_core.model.errors import InvalidInput
from mwe_core.model.results import Merge, Problem, ReviewPair, Run, Undone
from mwe_core.seams import Standing

MERGED_KINDS = ("memory", "decision")
BUSY = "another upkeep, consolidation or sync holds the lock"


@define
class Tally:
    """What a pass met besides duplicates."""

    passed_over: Counter[str] = field(factory=Counter)
    problems: list[Problem] = field(factory=list)
    mended: list[str] = field(factory=list)


class Collection[Item: Textual](Rules[Item], Protocol):
    tally: Tally

    def sole_pass(self) -> AbstractContextManager[bool]: ...

    def load(self) -> list[Item]:
        """The items that may be merged."""

    def standing(self, item: Item, /) -> Standing: ...

    def age(self, item: Item, /) -> Any:
        """Sorts the older of two first, as finely as is known."""

    def lend_index(self, matcher: Matcher) -> str | None:
        """Give the matcher any vectors that are at hand, and return its key scheme if that is."""

    def apply(
        self, run_id: str, merges: Sequence[Merge], review: Sequence[ReviewPair]
    ) -> Sequence[Merge]:
        """Record the run, then carry it out. Returns the merges that were made."""

    def runs(self) -> list[Run]: ...

    def undo(self, run_id: str) -> Undone: ...

    def find(self, name: str, /) -> Item:
        """A current item."""

    def loss(self, survivor: Item, loser: Item, /) -> str | None:
        """What would be lost if a person merged these two, if anything."""

    def keep_both(self, one: Item, other: Item, /) -> None: ...

    def retire(self, loser: Item, survivor: Item, duplicate: bool, /) -> None: ...


def chosen_run(runs: Sequence[Run], ending: str) -> Run:
    ending = ending.strip().lower()
    found = runs[-1:] if ending == "last" else [run for run in runs if run.id.endswith(ending)]
    if len(found) != 1 or not ending:
        raise InvalidInput(f"{ending[:40]!r} does not name one run. `mwe undo` lists them.")
    return found[0]
