"""Reading pages, links between them, and regions that are still owed to them."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress

from mwe_core.home import markers
from mwe_core.home.inbox import is_inbox
from mwe_core.home.loose_text import REDACTED
from mwe_core.home.paths import is_page_path
from mwe_core.home.redaction import redact
from mwe_core.model import times
from mwe_core.model.errors import InvalidInput, MweError, PageCaseConflict, WikiError, require_text
from mwe_core.model.facts import clean_label
from mwe_core.model.results import Linked, Page, PageName
from mwe_core.operations.actor import Actor
from mwe_core.operations.change import changing, reading
from mwe_core.operations.engine import Engine
from mwe_core.seams import FactQuery, JournalQuery

_START_BYTES = 256
_LINK = re.compile(r"\[\[([^\[\]|#\n]++)[^\[\]\n]*+\]\]")
_NOT_IN_A_TARGET = re.compile(r"[][{}\x00-\x1f\x85\u2028\u2029]")


def read(engine: Engine, user: str, wiki: str | None, page: str) -> Page:
    with reading(engine, user) as actor:
        wiki = actor.wiki(wiki).name
    require_text(page, "A page")
    missing = WikiError(f"The wiki {wiki!r} has no page {page}. See `mwe wiki pages {wiki}`.")
    try:
        page = engine.tree.locator(wiki).locate(page)
    except PageCaseConflict:
        if page.lower() not in {name.page.lower() for name in list_pages(engine, user, wiki)}:
            raise missing from None
        raise
    # The file first: every region in it is then of a row that the snapshot can see.
    data = engine.tree.read(wiki, page)
    with reading(engine, user) as actor:
        if data is None or not (is_inbox(page) or holds_something(engine, actor, wiki, page)):
            raise missing
        return _as_read_by(engine, actor, wiki, page, data)


def list_pages(engine: Engine, user: str, wiki: str | None) -> list[PageName]:
    with reading(engine, user) as actor:
        wikis = actor.wikis() if wiki is None else [actor.wiki(wiki)]
        return [
            PageName(one.name, page)
            for one in wikis
            for page in named_to(engine, actor, one.name, engine.tree.pages(one.name))
        ]


def named_to(engine: Engine, actor: Actor, wiki: str, pages: Collection[str]) -> list[str]:
    """Those of the pages that hold something for the user, since a name alone can tell a secret."""
    # One query for the first region of each settles nearly all of them.
    firsts = {_first_id(engine, wiki, page) for page in pages}
    shown = {page for _, page, _ in actor.transaction.locations(actor.query(ids=firsts, wiki=wiki))}
    return [page for page in pages if page in shown or holds_something(engine, actor, wiki, page)]


def holds_something(engine: Engine, actor: Actor, wiki: str, page: str) -> bool:
    """Whether a page has prose, or a fact of the user's belongs on it or once did."""
    if actor.transaction.count(actor.query(wiki=wiki, page=page, limit=1)):
        return True
    try:
        data = engine.tree.read(wiki, page) or b""
    except MweError:
        return not actor.transaction.count(FactQuery(readers=None, wiki=wiki, page=page, limit=1))
    return bool(_as_read_by(engine, actor, wiki, page, data).text.replace(REDACTED, "").strip())


def link(engine: Engine, user: str, wiki: str | None, page: str, target: str) -> Linked:
    require_text(page, "A page")
    require_text(target, "The target")
    if _NOT_IN_A_TARGET.search(target) or not target.strip():
        raise InvalidInput("A link's target is some text without braces, brackets or line breaks.")
    text = f"[[{clean_label(target, 'The target')}]]"
    wanted = text.encode()
    with reading(engine, user) as actor:
        wiki = actor.wiki(wiki).name
    engine.tree.require_writable(wiki)
    engine.tree.locator(wiki).locate(page)
    with changing(engine, user) as change:
        page = engine.tree.locator(wiki).locate(page)
        data = engine.tree.read(wiki, page) or b""
        for start, prose, _ in markers.split(data):  # A link inside a fact may be private.
            if (at := prose.find(wanted)) >= 0:
                return Linked(page, start + at, start + at + len(wanted), "unchanged")
        data = markers.ended(data)
        engine.tree.write(wiki, page, data + wanted + markers.line_end_of(data))
        change.note("linked", wiki, reason=f"{page} to {text}")
        return Linked(page, len(data), len(data) + len(wanted), "linked")


def backlinks(engine: Engine, user: str, target: str, wiki: str | None) -> list[PageName]:
    require_text(target, "The target")
    found = []
    with reading(engine, user) as actor:
        wikis = actor.wiki_names() if wiki is None else [actor.wiki(wiki).name]
        for name in (PageName(one, page) for one in wikis for page in engine.tree.pages(one)):
            data = engine.tree.read(name.wiki, name.page) or b""
            if (
                b"[[" in data
                and _links_to(data.decode(errors="replace"), target)
                and _links_to(_as_read_by(engine, actor, name.wiki, name.page, data).text, target)
            ):
                found.append(name)
    return found


def _first_id(engine: Engine, wiki: str, page: str) -> str:
    with suppress(OSError), open(f"{engine.tree.folder(wiki)}/{page}", "rb", buffering=0) as file:
        return min(markers.opened_ids(file.read(_START_BYTES)), default="")
    return ""


def pending_renders(
    engine: Engine, locations: Iterable[tuple[str, str, str]]
) -> dict[tuple[str, str], list[str]]:
    """Those of these facts that the home has no record of, by wiki and page."""
    by_page: dict[tuple[str, str], list[str]] = {}
    for wiki, page, fact_id in locations:
        by_page.setdefault((wiki, page), []).append(fact_id)
    pending = {}
    for place, ids in by_page.items():
        recorded = engine.tree.record.read(*place)
        if missing := [fact_id for fact_id in ids if fact_id not in recorded]:
            pending[place] = missing
    return pending


def render_pending(engine: Engine, user: str) -> None:
    with engine.tree.lock(), reading(engine, user) as actor:
        locations = actor.transaction.locations(actor.query(statuses=["active"]))
        for (wiki, page), ids in pending_renders(engine, locations).items():
            engine.tree.render(wiki, page, actor.facts(ids=ids))


def _as_read_by(engine: Engine, actor: Actor, wiki: str, page: str, data: bytes) -> Page:
    marked = dict.fromkeys(region.fact_id for region in markers.regions(data))
    current = actor.facts(ids=marked, statuses=["active"], unended_at=times.now())
    readable = {fact.id: fact for fact in current}
    text = redact(data, readable, *unmarked_texts(engine, actor, wiki, page, data, readable))
    shown = actor.shown(readable[fact_id] for fact_id in marked if fact_id in readable)
    return Page(wiki, page, text, tuple(shown))


def unmarked_texts(
    engine: Engine, actor: Actor, wiki: str, page: str, data: bytes, readable: Collection[str]
) -> tuple[list[str], list[str]]:
    """What `redact` looks for in prose: the texts that lost their regions, and the hidden ones."""
    marked = {region.fact_id for region in markers.regions(data)}
    locate = actor.transaction.locations
    expected: set[str] = set()
    # Regions from another page show that this one may be that page, renamed or moved.
    origins = locate(FactQuery(readers=None, ids=marked)) if marked else []
    for home, name in {(wiki, page), *(origin[:2] for origin in origins)}:
        if name and is_page_path(name):
            here = FactQuery(readers=None, wiki=home, page=name, statuses=["active"])
            expected.update(engine.tree.record.read(home, name), (one[2] for one in locate(here)))
    return _all_texts(actor, expected - marked), _all_texts(actor, marked.difference(readable))


def _all_texts(actor: Actor, ids: Collection[str]) -> list[str]:
    """Every text that these facts have had, whoever may read them."""
    transaction = actor.transaction
    if not ids:
        return []
    edits = transaction.journal(JournalQuery(readers=None, about=ids, actions=["edited"]))
    texts = [fact.text for fact in transaction.facts(FactQuery(readers=None, ids=ids))]
    return texts + [edit.before["text"] for edit in edits if edit.before]


def _links_to(text: str, target: str) -> bool:
    def page_of(link: str) -> str:
        return link.strip().casefold().removesuffix(".md")

    return any(page_of(link) == page_of(target) for link in _LINK.findall(text))
