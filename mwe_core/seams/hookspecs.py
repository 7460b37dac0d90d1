"""The hooks. The first five only announce factories, which are called when one is chosen."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import pluggy
from attrs import field, frozen

from mwe_core.model.facts import Entry, Fact
from mwe_core.seams.matching import Curator, Embedder, Metric, Reranker
from mwe_core.seams.store import Store

if TYPE_CHECKING:
    import click

hookspec = pluggy.HookspecMarker("mwe")
hookimpl = pluggy.HookimplMarker("mwe")


@frozen
class Setup:
    """What a factory is given."""

    home: Path
    """The home's folder, which may not exist yet."""
    spec: str = field(repr=False)
    """The whole setting: `name`, `name:argument` or a URL."""
    options: Mapping[str, Any] = field(repr=False)
    """The table of that name in `mwe.toml`."""
    part: Callable[[str, str | None], Any] = field(repr=False)
    """Another plugin's part, by seam and name, or the configured one for None."""


class Hooks(Protocol):
    @hookspec
    def mwe_stores(self) -> Mapping[str, Callable[[Setup], Store]]:
        """Return store factories by name, which is also the scheme of the store's URL."""

    @hookspec
    def mwe_metrics(self) -> Mapping[str, Callable[[Setup], Metric]]:
        """Return metric factories by name."""

    @hookspec
    def mwe_curators(self) -> Mapping[str, Callable[[Setup], Curator]]:
        """Return curator factories by name."""

    @hookspec
    def mwe_embedders(self) -> Mapping[str, Callable[[Setup], Embedder]]:
        """Return embedder factories by name."""

    @hookspec
    def mwe_rerankers(self) -> Mapping[str, Callable[[Setup], Reranker]]:
        """Return reranker factories by name."""

    @hookspec
    def mwe_veto(self, fact: Fact) -> str | None:
        """Return a reason to refuse a new or edited text, or None.

        Called before anything is written. An exception refuses the text too.
        """

    @hookspec
    def mwe_observe(self, entries: Sequence[Entry]) -> None:
        """Take note of the journal entries of a committed change.

        Called with no lock held. An exception is logged, and the change stands.
        """

    @hookspec
    def mwe_commands(self) -> Sequence[click.Command]:
        """Return click commands to add to `mwe`."""
