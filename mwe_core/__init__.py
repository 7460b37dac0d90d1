"""mwe: a shared memory for AI agents and teams, kept as Markdown pages over an SQL index."""

from typing import TYPE_CHECKING

from mwe_core.model.errors import (
    AccessDenied,
    BodyContainsMarker,
    CaptureVetoed,
    EmbedderError,
    EmptyBody,
    FactNotFound,
    InvalidInput,
    LimitExceeded,
    MweError,
    PageCaseConflict,
    PluginError,
    PreviousFactNotFound,
    ReindexNeeded,
    StoreError,
    UnsafePagePath,
    WikiError,
)
from mwe_core.model.facts import Entry, Fact
from mwe_core.model.names import Group, Wiki
from mwe_core.model.results import (
    Captured,
    Changed,
    Consolidated,
    Details,
    Exported,
    Finding,
    Forgotten,
    Hit,
    Imported,
    Linked,
    Logged,
    Merge,
    Overview,
    Page,
    PageName,
    PluginInfo,
    Problem,
    Refusal,
    Resolved,
    ReviewPair,
    Run,
    Similar,
    Skipped,
    Staged,
    Superseded,
    Synced,
    Tended,
    Undone,
)

if TYPE_CHECKING:
    from mwe_core.memory import Memory
else:

    def __getattr__(name: str) -> object:
        # On demand, so that a plugin's entry module and `mwe --help` load no operation.
        if name != "Memory":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from mwe_core.memory import Memory

        return Memory


__all__ = [
    "AccessDenied",
    "BodyContainsMarker",
    "CaptureVetoed",
    "Captured",
    "Changed",
    "Consolidated",
    "Details",
    "EmbedderError",
    "EmptyBody",
    "Entry",
    "Exported",
    "Fact",
    "FactNotFound",
    "Finding",
    "Forgotten",
    "Group",
    "Hit",
    "Imported",
    "InvalidInput",
    "LimitExceeded",
    "Linked",
    "Logged",
    "Memory",
    "Merge",
    "MweError",
    "Overview",
    "Page",
    "PageCaseConflict",
    "PageName",
    "PluginError",
    "PluginInfo",
    "PreviousFactNotFound",
    "Problem",
    "Refusal",
    "ReindexNeeded",
    "Resolved",
    "ReviewPair",
    "Run",
    "Similar",
    "Skipped",
    "Staged",
    "StoreError",
    "Superseded",
    "Synced",
    "Tended",
    "Undone",
    "UnsafePagePath",
    "Wiki",
    "WikiError",
]
