"""The short operations, as each interface spells them. Each is a function of one sample."""

from collections.abc import Callable
from typing import NamedTuple

READER = "ben"  # He may read one fact in a thousand.
COMMON_WORDS = "the of a"


class Sample(NamedTuple):
    user: str
    id: str
    """A stored fact, with its `stored` text and its `page`."""
    stored: str
    page: str
    texts: tuple[str, ...]
    """Four that the wiki does not hold."""
    words: str
    named_page: str | None


class Call(NamedTuple):
    baseline: str | None
    python: Callable
    cli: Callable | None = None
    mcp: Callable | None = None
    http: Callable | None = None
    before: Callable | None = None
    """Run through Python ahead of each call, and not timed."""


def _capture(text: Callable[[Sample], str]) -> Call:
    return Call(
        "write",
        lambda memory, s: memory.capture(text(s), page=s.named_page),
        lambda s: ["capture", "--", text(s)],
        lambda s: ("remember", {"text": text(s)}),
        lambda s: ("POST", "/facts", {"text": text(s)}),
    )


def _on_fact(name: str, baseline: str | None, route: str, tool: str | None = None) -> Call:
    method, _, suffix = route.partition(" ")
    return Call(
        baseline,
        lambda memory, s: getattr(memory, name)(s.id),
        lambda s: [name, s.id],
        tool and (lambda s: (tool, {"id": s.id})),
        lambda s: (method, f"/facts/{s.id}{suffix}", {}),
    )


def _as_reader(name: str, *arguments: Callable[[Sample], str]) -> Callable:
    return lambda memory, s: getattr(memory.as_user(READER), name)(*(one(s) for one in arguments))


# In the order in which they run on the same samples.
CALLS = {
    "capture": _capture(lambda s: s.texts[0]),
    "capture a repeat": _capture(lambda s: s.stored),
    "search": Call(
        "search",
        lambda memory, s: memory.search(s.words),
        lambda s: ["search", s.words],
        lambda s: ("recall", {"query": s.words}),
        lambda s: ("GET", "/search", {"query": s.words}),
    ),
    "search, one word": Call("one word", lambda memory, s: memory.search(s.words.split()[0])),
    "search, common words": Call("common words", lambda memory, s: memory.search(COMMON_WORDS)),
    "search, 0.1% reader": Call("search", _as_reader("search", lambda s: s.words)),
    "list, 0.1% reader": Call(None, _as_reader("list")),
    "show": _on_fact("show", None, "GET", "history"),
    "read": Call(
        None,
        lambda memory, s: memory.read(s.page),
        lambda s: ["read", s.page],
        lambda s: ("read_page", {"page": s.page}),
        lambda s: ("GET", "/page", {"page": s.page}),
    ),
    "log": Call(
        None,
        lambda memory, s: memory.log(limit=50),
        lambda s: ["log"],
        http=lambda s: ("GET", "/log", {"limit": 50}),
    ),
    "rules": Call(None, lambda memory, s: memory.rules(), http=lambda s: ("GET", "/rules", {})),
    "verify": _on_fact("verify", "write", "POST /verify"),
    "share": Call(
        "write",
        lambda memory, s: memory.share(s.id, ["user:zoe"]),
        lambda s: ["share", s.id, "user:zoe"],
        http=lambda s: ("POST", f"/facts/{s.id}/share", {"allow": ["user:zoe"]}),
    ),
    "edit": Call(
        "write",
        lambda memory, s: memory.edit(s.id, s.texts[1]),
        lambda s: ["edit", "--", s.id, s.texts[1]],
        http=lambda s: ("PATCH", f"/facts/{s.id}", {"text": s.texts[1]}),
    ),
    "forget": _on_fact("forget", "write", "DELETE", "forget"),
    "restore": _on_fact("restore", "write", "POST /restore", "restore"),
    "move": Call(
        "write",
        lambda memory, s: memory.move(s.id, f"moved/{s.id[-1]}.md"),
        lambda s: ["move", s.id, f"moved/{s.id[-1]}.md"],
        http=lambda s: ("POST", f"/facts/{s.id}/move", {"page": f"moved/{s.id[-1]}.md"}),
    ),
    "supersede": Call(
        "write",
        lambda memory, s: memory.supersede(s.id, s.texts[2]),
        lambda s: ["supersede", "--", s.id, s.texts[2]],
        lambda s: ("supersede", {"id": s.id, "text": s.texts[2]}),
        lambda s: ("POST", f"/facts/{s.id}/supersede", {"text": s.texts[2]}),
    ),
    "link": Call(
        "write",
        lambda memory, s: memory.link("links.md", s.id),
        lambda s: ["link", "links.md", s.id],
        lambda s: ("link", {"page": "links.md", "target": s.id}),
        lambda s: ("POST", "/links", {"page": "links.md", "target": s.id}),
    ),
    "ingest": Call(
        "write", lambda memory, s: memory.ingest(s.texts[3]), lambda s: ["ingest", "--", s.texts[3]]
    ),
    "upkeep after a change": Call(
        None,
        lambda memory, s: memory.upkeep(),
        lambda s: ["upkeep"],
        before=lambda memory, s: memory.capture(f"Upkeep follows {s.id}"),
    ),
    "backlinks": Call(
        None,
        lambda memory, s: memory.backlinks(s.id),
        lambda s: ["backlinks", s.id],
        http=lambda s: ("GET", "/backlinks", {"target": s.id}),
    ),
    "review": Call(
        None,
        lambda memory, s: memory.review(limit=20),
        lambda s: ["review", "--list", "--limit", "20"],
        lambda s: ("review", {}),
        lambda s: ("GET", "/review", {"limit": 20}),
    ),
    "status": Call(None, lambda memory, s: memory.status(), lambda s: ["status"]),
}
# A move would take the fact off its page before it is superseded, so it uses other samples.
ON_OTHER_SAMPLES = {"move"}
