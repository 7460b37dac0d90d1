"""What operations return. `--json` prints these field for field."""

from collections.abc import Mapping
from datetime import datetime

from attrs import field, frozen

from mwe_core.model.facts import Entry, Fact


@frozen
class Similar:
    """An older fact that is close to a new one, and how they differ."""

    fact_id: str
    similarity: float
    reason: str
    text: str


@frozen
class Captured:
    fact_id: str
    fact: Fact
    similar: tuple[Similar, ...] = ()
    action: str = "captured"


@frozen
class Skipped:
    """A repeat. `fact_id` names the skipped text in the journal, and `restore` takes it."""

    fact_id: str
    matched_fact_id: str
    similarity: float
    matched_text: str
    similar: tuple[Similar, ...] = ()
    """Other facts that differ from it by a number or a negation, and may be out of date."""
    action: str = "skipped"
    matched_wiki: str | None = None
    matched_page: str | None = None
    added_topics: tuple[str, ...] = ()
    """The repeat's topics that the match lacked, and now has."""


@frozen
class Superseded:
    fact_id: str
    previous_fact_id: str
    fact: Fact
    action: str = "superseded"


@frozen
class Changed:
    """The outcome of an edit, move, share, verify or restore. `action` may be `unchanged`."""

    fact_id: str
    fact: Fact
    action: str


@frozen
class Forgotten:
    """`count` facts changed. After a purge, `unreached` says where the text may remain."""

    count: int
    fact_ids: tuple[str, ...]
    unchanged: tuple[str, ...]
    action: str
    unreached: tuple[str, ...] = ()


@frozen
class Linked:
    page: str
    start: int
    end: int
    action: str


@frozen
class Refusal:
    """A row of an import that did not go in, or a note, which has a `path` and line 0."""

    line: int
    error: str
    message: str
    path: str | None = None


@frozen
class Imported:
    """Counts of rows. `refusals` holds the first thousand refused."""

    captured: int = 0
    skipped: int = 0
    refused: int = 0
    refusals: tuple[Refusal, ...] = ()


@frozen
class Hit:
    fact: Fact
    score: float


@frozen
class Logged:
    """A journal entry with the present text of its fact."""

    entry: Entry
    text: str | None


@frozen
class Details:
    """A fact, its history, and the byte offsets of its region if that is on record."""

    fact: Fact
    history: tuple[Entry, ...]
    start: int | None = None
    end: int | None = None


@frozen
class PageName:
    wiki: str
    page: str


@frozen
class Page:
    """A page as one reader sees it, and the facts shown on it."""

    wiki: str
    page: str
    text: str
    facts: tuple[Fact, ...]


@frozen
class Overview:
    """The home, its settings and what the acting user can see in it."""

    home: str
    user: str
    settings: Mapping[str, object]
    counts: Mapping[str, int]
    pending_renders: int
    pairs_to_review: int
    reindex_needed: str | None


@frozen
class PluginInfo:
    """An installed plugin: the names that it offers for each seam, or why it is broken."""

    name: str
    provides: Mapping[str, tuple[str, ...]]
    error: str | None = None


@frozen
class Problem:
    """A note or fact that was left alone, and why."""

    name: str
    reason: str


@frozen
class Merge:
    """`id` yields to `survivor`, which won for `reason`."""

    id: str
    survivor: str
    similarity: float
    reason: str
    text: str
    survivor_text: str


@frozen
class ReviewPair:
    """Two facts or notes that are close but were not merged. `a` is the older."""

    a: str
    b: str
    similarity: float
    reason: str
    a_text: str
    b_text: str


@frozen
class Consolidated:
    """`run_id` is None if nothing was changed, and `skipped` says why nothing was tried."""

    run_id: str | None = None
    superseded: tuple[Merge, ...] = ()
    review: tuple[ReviewPair, ...] = ()
    skipped: str | None = None
    dry_run: bool = False
    compared: int = 0
    passed_over: Mapping[str, int] = field(factory=dict)
    problems: tuple[Problem, ...] = ()
    mended: tuple[str, ...] = ()


@frozen
class Run:
    id: str
    at: datetime
    merges: int


@frozen
class Undone:
    run_id: str
    restored: tuple[str, ...]
    left_alone: tuple[Problem, ...]


@frozen
class Resolved:
    decision: str
    kept: tuple[str, ...]
    retired: str | None


@frozen
class Synced:
    """`received` counts the facts that changed, and `sent` the notes."""

    received: int = 0
    sent: int = 0
    withheld: int = 0
    conflicts: tuple[Problem, ...] = ()
    problems: tuple[Problem, ...] = ()
    passed_over: Mapping[str, int] = field(factory=dict)
    mended: tuple[str, ...] = ()
    skipped: str | None = None


@frozen
class Staged:
    """A claim in the buffer. Upkeep captures or skips it under the same id."""

    fact_id: str
    fact: Fact
    action: str = "staged"


@frozen
class Tended:
    """What one upkeep did, as counts of facts. `skipped` says why nothing was tried."""

    promoted: int = 0
    repeats: int = 0
    edited: int = 0
    moved: int = 0
    forgotten: int = 0
    to_review: int = 0
    rendered: int = 0
    swept: int = 0
    merged: int = 0
    problems: tuple[Problem, ...] = field(default=(), kw_only=True)
    skipped: str | None = field(default=None, kw_only=True)


@frozen
class Finding:
    """Something amiss in the `store`, the `index` or the `pages`."""

    area: str
    where: str
    what: str
    mended: bool = False


@frozen
class Exported:
    path: str | None
    format: str
    facts: int
