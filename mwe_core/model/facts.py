"""Facts, the claims that they are made from, and journal entries."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal

from attrs import frozen
from uuid_utils import uuid7

from mwe_core.model import limits
from mwe_core.model.errors import BodyContainsMarker, EmptyBody, InvalidInput, require_text
from mwe_core.model.times import When

KINDS = ("memory", "decision", "work-state", "person")
RULES_PAGE = "rules.md"
PAGE_EDIT = "page_edit"  # The decay reason of a hand edit that waits for review.
AUTHOR = "author:"  # The start of a topic that says who a text's "I" is, if not its sender.

WHOSE = "whose:"  # The start of a topic that names the user of an imported row.

Status = Literal["active", "superseded", "forgotten", "skipped", "staged"]
Action = Literal[
    "captured",
    "skipped",
    "staged",
    "similar",
    "kept-both",
    "superseded",
    "edited",
    "moved",
    "shared",
    "restricted",
    "tagged",
    "verified",
    "forgotten",
    "purged",
    "restored",
    "linked",
    "dated",
    "wiki-created",
    "wiki-shared",
    "group-changed",
    "reindexed",
]


@frozen(kw_only=True)
class Fact:
    """One remembered text.

    A skipped text is kept as a fact too, with its match as `superseded_by`, so that it has
    readers and can be restored. `page` is None for a reader without access to the wiki.
    """

    id: str
    text: str
    wiki: str
    page: str | None
    kind: str = "memory"
    owner: str
    sender: str
    allow: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    created: datetime
    verified: datetime | None = None
    valid_from: datetime
    valid_to: datetime | None = None
    status: Status = "active"
    superseded_by: str | None = None
    decay_reason: str | None = None
    external_id: str | None = None

    @property
    def readers(self) -> frozenset[str]:
        return frozenset((self.owner, self.sender, *self.allow))

    @property
    def fresh(self) -> bool:
        """Still in the buffer, and not yet checked for being a repeat."""
        return self.status == "staged"

    @property
    def is_repeat(self) -> bool:
        """Retired in favour of `superseded_by`, which says the same: skipped or merged."""
        return self.status == "skipped" or self.decay_reason == "duplicate"

    @property
    def stable_id(self) -> str:
        """The id that it has on every machine that syncs it."""
        return self.external_id or self.id

    def has_started(self, at: datetime) -> bool:
        """One that holds from its capture has, even if that machine's clock was ahead."""
        return self.valid_from <= at or self.valid_from == self.created

    def has_ended(self, at: datetime) -> bool:
        return self.valid_to is not None and self.valid_to <= at


@frozen
class Claim:
    """A text to capture, as the caller gave it. What is left out takes its default."""

    text: str
    wiki: str | None = None
    page: str | None = None
    kind: str | None = None
    owner: str | None = None
    allow: Sequence[str] | None = None
    private: bool = False
    topics: Sequence[str] | None = None
    valid_from: When | None = None
    valid_to: When | None = None
    created: When | None = None
    verified: When | None = None
    external_id: str | None = None
    force: bool = False


@frozen
class Entry:
    """One line of the journal: who did what to which fact, and why.

    `other_id` is the second fact of a pair: the match, the successor or the near match.
    `before` holds the earlier values of the fields that changed, as JSON values.
    """

    at: datetime
    actor: str
    action: Action
    wiki: str
    fact_id: str | None = None
    other_id: str | None = None
    reason: str | None = None
    similarity: float | None = None
    before: Mapping[str, Any] | None = None


def new_id() -> str:
    return str(uuid7())


def short_id(fact_id: str) -> str:
    """The ending that people are shown. A UUIDv7 starts with its time, so starts look alike."""
    return fact_id[-8:]


def clean_text(text: str) -> str:
    """Check that a text can be a fact, and give it `\\n` line ends."""
    require_text(text, "The text")
    if not text or text.isspace():
        raise EmptyBody("The text is blank. Give the fact to remember.")
    size = len(text.encode(errors="replace"))
    limits.require_within(size, limits.TEXT_BYTES, "The text", "bytes")
    limits.require_few_marks(text)
    _require_storable(text)
    if "{{" in text or "}}" in text:
        raise BodyContainsMarker(
            "The text holds '{{' or '}}', which mark facts in a page. Put a space between "
            "the braces."
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")


def clean_label(label: str, what: str) -> str:
    """Check a short text, such as a topic or a reason."""
    require_text(label, what)
    limits.require_within(len(label), limits.LABEL_CHARACTERS, what, "characters")
    _require_storable(label)
    return " ".join(label.split())


def clean_kind(kind: str) -> str:
    require_text(kind, "A kind")
    folded = "-".join(kind.lower().replace("_", " ").split())
    if folded not in KINDS:
        raise InvalidInput(f"{kind[:40]!r} is not a kind. Use one of {', '.join(KINDS)}.")
    return folded


def clean_topics(topics: Sequence[str]) -> tuple[str, ...]:
    labels = (clean_label(topic, "A topic").casefold() for topic in listed(topics))
    return tuple(dict.fromkeys(filter(None, labels)))


def listed(items: Sequence[str]) -> Sequence[str]:
    """A list of names, where one string counts as a list of one rather than of its letters."""
    if isinstance(items, str):
        return (items,)
    if not isinstance(items, Collection) or not all(isinstance(item, str) for item in items):
        raise InvalidInput(f"Give a list of strings, not {repr(items)[:40]}.")
    limits.require_within(len(items), limits.LIST_ITEMS, "The list", "items")
    return items


def _require_storable(text: str) -> None:
    if "\0" in text:
        raise InvalidInput("The text holds a NUL character. Remove it.")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InvalidInput("The text is not valid Unicode. Check its encoding.") from None
