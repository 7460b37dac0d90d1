"""The dashboard's pages and forms."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request
from starlette.responses import RedirectResponse, Response

from mwe_core import CaptureVetoed, Memory, MweError
from mwe_mcp.portions import named_first, newest_pairs
from mwe_web.excerpts import Start, excerpt
from mwe_web.failures import explained
from mwe_web.rendering import page_url, render
from mwe_web.sessions import Caller, Field, FormSender

Tick = Annotated[bool, Form()]

_SHOWN = 50
_INDEXED_PAGES = 300
_NOTICES = {
    "captured": "Captured.",
    "skipped": "Skipped: this repeats a fact that is already there.",
    "edited": "Edited. The earlier text is in the history.",
    "superseded": "Superseded. This is now the current fact.",
    "forgotten": "Forgotten. You can restore it.",
    "restored": "Restored.",
    "unchanged": "Nothing changed.",
    "keep-both": "Kept.",
    "merge": "Merged.",
    "supersede": "Superseded.",
}

router = APIRouter()


@router.get("/")
def home(request: Request, memory: Caller) -> Response:
    recent = [one for one in reversed(memory.log(limit=20)) if one.text]
    pages = named_first(memory.pages())
    return render(request, "home", wikis=memory.wikis(), pages=pages, recent=recent)


@router.get("/wiki/{wiki}/")
def index(request: Request, memory: Caller, wiki: str, start: Start = 0) -> Response:
    pages, end = named_first(memory.pages(wiki)), start + _INDEXED_PAGES
    return render(request, "wiki", wiki=wiki, pages=pages[start:end], next=end < len(pages) and end)


@router.get("/wiki/{wiki}/{page:path}")
def read(request: Request, memory: Caller, wiki: str, page: str, start: Start = 0) -> Response:
    found = excerpt(memory.read(page, wiki=wiki), start)
    backlinks = named_first(memory.backlinks(found.page, wiki=wiki))
    pages = named_first(memory.pages(wiki))
    return render(request, "page", page=found, pages=pages, backlinks=backlinks)


@router.get("/follow")
def follow(request: Request, memory: Caller, wiki: str, to: str) -> Response:
    """A wikilink leads to its page, or else to what is known of its words."""
    for name in memory.pages(wiki):
        if name.page.casefold().removesuffix(".md") == to.casefold().removesuffix(".md"):
            return RedirectResponse(page_url(name.wiki, name.page), 303)
    notice = f"There is no page {to} in {wiki}."
    return render(request, "search", q=to, hits=memory.search(to, _SHOWN), notice=notice)


@router.get("/search")
def search(request: Request, memory: Caller, q: str = "") -> Response:
    return render(request, "search", q=q, hits=memory.search(q, _SHOWN) if q.strip() else [])


@router.get("/capture")
def capture_form(request: Request, memory: Caller, wiki: str = "", page: str = "") -> Response:
    return render(request, "capture", wikis=memory.wikis(), form={"wiki": wiki, "page": page})


@router.post("/capture")
def capture(
    request: Request,
    memory: FormSender,
    text: Field = "",
    wiki: Field = "",
    page: Field = "",
    kind: Field = "memory",
    private: Tick = False,
    force: Tick = False,
) -> Response:
    try:
        result = memory.capture(
            text, wiki=wiki or None, page=page or None, kind=kind, private=private, force=force
        )
    except MweError as error:
        status, problem = _problem(error, memory)
        form = {"text": text, "wiki": wiki, "page": page, "kind": kind, "private": private}
        return render(request, "capture", status, wikis=memory.wikis(), form=form, **problem)
    return _to_fact(result.fact_id, result.action)


@router.get("/fact/{id}")
def show(request: Request, memory: Caller, id: str, done: str = "") -> Response:
    return _fact_page(request, memory, id, 200, notice=_NOTICES.get(done))


@router.post("/fact/{id}")
def change(
    request: Request,
    memory: FormSender,
    id: str,
    action: Annotated[Literal["edit", "supersede", "forget", "restore"], Form()],
    text: Field = "",
    reason: Field = "",
    force: Tick = False,
) -> Response:
    try:
        if action == "forget":
            return _to_fact(id, memory.forget(id, reason=reason or None).action)
        if action == "restore":
            return _to_fact(id, memory.restore(id).action)
        revise = memory.edit if action == "edit" else memory.supersede
        result = revise(id, text, reason=reason or None, force=force)
    except MweError as error:
        status, problem = _problem(error, memory)
        return _fact_page(request, memory, id, status, draft=text, reason=reason, **problem)
    return _to_fact(result.fact_id, result.action)


@router.get("/review")
def review(request: Request, memory: Caller, done: str = "", start: Start = 0) -> Response:
    (pairs, waiting), end = newest_pairs(memory), start + _SHOWN
    values = {"waiting": waiting, "next": end < len(pairs) and end, "notice": _NOTICES.get(done)}
    return render(request, "review", pairs=pairs[start:end], **values)


@router.post("/review")
def resolve(memory: FormSender, a: Field, b: Field, decision: Field) -> Response:
    return RedirectResponse(f"/review?done={memory.resolve(a, b, decision).decision}", 303)


def _fact_page(
    request: Request, memory: Memory, id: str, status: int, **values: object
) -> Response:
    details = memory.show(id)
    fact, pairs = details.fact, []
    if fact.status == "active" and fact.page:
        pairs = memory.review(about=fact.id)
    values |= {"history": details.history[-_SHOWN:], "pairs": pairs[:_SHOWN]}
    return render(request, "fact", status, fact=fact, changes=len(details.history), **values)


def _to_fact(fact_id: str, action: str) -> Response:
    return RedirectResponse(f"/fact/{fact_id}?done={action}", 303)


def _problem(error: MweError, memory: Memory) -> tuple[int, dict[str, object]]:
    """A refused form comes back filled in, so that nothing typed is lost."""
    status, message = explained(error, memory)
    return status, {"problem": message, "vetoed": isinstance(error, CaptureVetoed)}
