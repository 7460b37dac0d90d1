"""The dashboard's pages and forms."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request
from starlette.responses import RedirectResponse, Response

from mwe_core import CaptureVetoed, InvalidInput, Memory
from mwe_web.rendering import page_url, render
from mwe_web.sessions import Caller, Field, FormSender

Tick = Annotated[bool, Form()]

_SHOWN = 50
_NOTICES = {
    "captured": "Captured.",
    "skipped": "Skipped: this repeats a fact that is already there.",
    "edited": "Edited. The earlier text is in the history.",
    "superseded": "Superseded. This is now the current fact.",
    "forgotten": "Forgotten. You can restore it.",
    "restored": "Restored.",
    "unchanged": "Nothing changed.",
    "keep-both": "Kept both.",
    "merge": "Merged.",
    "supersede": "Superseded.",
}

router = APIRouter()


@router.get("/")
def home(request: Request, memory: Caller) -> Response:
    recent = [one for one in reversed(memory.log(limit=20)) if one.text]
    return render(request, "home", wikis=memory.wikis(), pages=memory.pages(), recent=recent)


@router.get("/wiki/{wiki}/{page:path}")
def read(request: Request, memory: Caller, wiki: str, page: str) -> Response:
    found = memory.read(page, wiki=wiki)
    backlinks = memory.backlinks(found.page, wiki=wiki)
    return render(request, "page", page=found, pages=memory.pages(wiki), backlinks=backlinks)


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
    except (InvalidInput, CaptureVetoed) as error:
        form = {"text": text, "wiki": wiki, "page": page, "kind": kind, "private": private}
        return render(request, "capture", 422, wikis=memory.wikis(), form=form, **_problem(error))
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
    if action == "forget":
        return _to_fact(memory.show(id).fact.id, memory.forget(id, reason=reason or None).action)
    try:
        if action == "restore":
            result = memory.restore(id)
        elif action == "edit":
            result = memory.edit(id, text, reason=reason or None, force=force)
        else:
            successor = memory.supersede(id, text, reason=reason or None, force=force)
            return _to_fact(successor.fact_id, successor.action)
    except (InvalidInput, CaptureVetoed) as error:
        return _fact_page(request, memory, id, 422, draft=text, **_problem(error))
    return _to_fact(result.fact_id, result.action)


@router.get("/review")
def review(request: Request, memory: Caller, done: str = "") -> Response:
    pairs = memory.review()
    notice = _NOTICES.get(done)
    return render(request, "review", pairs=pairs[:_SHOWN], waiting=len(pairs), notice=notice)


@router.post("/review")
def resolve(memory: FormSender, a: Field, b: Field, decision: Field) -> Response:
    return RedirectResponse(f"/review?done={memory.resolve(a, b, decision).decision}", 303)


def _fact_page(
    request: Request, memory: Memory, id: str, status: int, **values: object
) -> Response:
    details = memory.show(id)
    fact, pairs = details.fact, []
    if fact.status == "active" and fact.page:
        pairs = [pair for pair in memory.review(wiki=fact.wiki) if fact.id in (pair.a, pair.b)]
    return render(
        request, "fact", status, fact=fact, history=details.history, pairs=pairs, **values
    )


def _to_fact(fact_id: str, action: str) -> Response:
    return RedirectResponse(f"/fact/{fact_id}?done={action}", 303)


def _problem(error: Exception) -> dict[str, object]:
    """A refused form comes back filled in, so that nothing typed is lost."""
    return {"problem": str(error), "vetoed": isinstance(error, CaptureVetoed)}
