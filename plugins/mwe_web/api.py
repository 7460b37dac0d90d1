"""The JSON API. Each route is one call of `Memory`, and none is an operator's."""

from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, get_type_hints

import orjson
from attrs import evolve
from fastapi import APIRouter, Depends, Query, Request
from fastapi.security import HTTPBearer
from starlette.responses import Response

import mwe_core as core
from mwe_core.commands import plain
from mwe_web import schemas
from mwe_web.excerpts import Excerpt, Start, excerpt
from mwe_web.sessions import Caller

Limit = Annotated[int, Query(ge=1, le=1000)]

_LIMIT = 100


async def _require_known_parameters(request: Request) -> None:
    """FastAPI drops any other in silence, and the caller would take it for done."""
    known = [parameter.alias for parameter in request.scope["route"].dependant.query_params]
    if "purge" in request.query_params:
        raise core.InvalidInput(
            "There is no purge here, and nothing was changed. The operator can run "
            "`mwe forget ID --purge`."
        )
    if unknown := sorted(request.query_params.keys() - known):
        takes = ", ".join(known) or "nothing"
        raise core.InvalidInput(f"This route's query takes {takes}, and not {unknown[0][:40]!r}.")
    if request.method == "DELETE" and await request.body():
        raise core.InvalidInput("This route takes no body. There is no purge here.")


router = APIRouter(
    prefix="/api",
    # The first is for the document: the guard has checked the token.
    dependencies=[Depends(HTTPBearer()), Depends(_require_known_parameters)],
    responses={
        status: {"model": schemas.Failure, "description": description}
        for status, description in (("4XX", "Refused"), ("503", "The store or a plugin failed"))
    },
)


def route(method: str, path: str) -> Callable[[Callable[..., object]], None]:
    """Serve a function's result as the JSON that `--json` prints."""

    def add(function: Callable[..., object]) -> None:
        @wraps(function)
        def answer(**arguments: Any) -> Response:
            body = orjson.dumps(function(**arguments), plain)
            return Response(body, media_type="application/json")

        model = schemas.described(get_type_hints(function)["return"])
        router.add_api_route(
            path, answer, methods=[method], response_model=model, operation_id=function.__name__
        )

    return add


@route("POST", "/facts")
def capture(memory: Caller, body: schemas.Capture) -> core.Captured | core.Skipped:
    """Remember a text, unless it repeats a fact that is there."""
    return memory.capture(**dict(body))


@route("GET", "/facts")
def list_facts(
    memory: Caller,
    wiki: str | None = None,
    kind: str | None = None,
    topic: str | None = None,
    all: bool = False,
    after: str | None = None,
    limit: Limit = _LIMIT,
) -> list[core.Fact]:
    """Current facts, oldest first. `all` adds those that are retired or have ended.

    For more, give the last one's id as `after`.
    """
    return memory.list(wiki=wiki, kind=kind, topic=topic, all=all, after=after, limit=limit)


@route("GET", "/search")
def search(
    memory: Caller,
    query: str,
    limit: Limit = 10,
    wiki: str | None = None,
    kind: str | None = None,
    topic: str | None = None,
    as_of: str | None = None,
) -> list[core.Hit]:
    return memory.search(query, limit, wiki=wiki, kind=kind, topic=topic, as_of=as_of)


@route("GET", "/facts/{id}")
def show(memory: Caller, id: str, limit: Limit = _LIMIT) -> core.Details:
    """A fact of any status, with the last `limit` entries of its history."""
    details = memory.show(id)
    return evolve(details, history=details.history[-limit:])


@route("PATCH", "/facts/{id}")
def edit(memory: Caller, id: str, body: schemas.Edit) -> core.Changed:
    return memory.edit(id, **dict(body))


@route("DELETE", "/facts/{id}")
def forget(memory: Caller, id: str, reason: str | None = None) -> core.Forgotten:
    """Retire a fact. It can be restored."""
    return memory.forget(id, reason=reason)


@route("POST", "/facts/{id}/supersede")
def supersede(memory: Caller, id: str, body: schemas.Supersede) -> core.Superseded:
    """Replace a fact with a new `text`, or `by` a fact that is already captured."""
    return memory.supersede(id, **dict(body))


@route("POST", "/facts/{id}/restore")
def restore(memory: Caller, id: str) -> core.Changed:
    return memory.restore(id)


@route("POST", "/facts/{id}/verify")
def verify(memory: Caller, id: str) -> core.Changed:
    return memory.verify(id)


@route("POST", "/facts/{id}/move")
def move(memory: Caller, id: str, body: schemas.Move) -> core.Changed:
    return memory.move(id, body.page)


@route("POST", "/facts/{id}/share")
def share(memory: Caller, id: str, body: schemas.Share) -> core.Changed:
    return memory.share(id, **dict(body))


@route("GET", "/wikis")
def wikis(memory: Caller) -> list[core.Wiki]:
    return memory.wikis()


@route("GET", "/pages")
def pages(
    memory: Caller, wiki: str | None = None, start: Start = 0, limit: Limit = _LIMIT
) -> list[core.PageName]:
    return memory.pages(wiki)[start : start + limit]


@route("GET", "/page")
def read(memory: Caller, page: str, wiki: str | None = None, start: Start = 0) -> Excerpt:
    """A portion of a page, with `[redacted]` for what the caller may not see."""
    return excerpt(memory.read(page, wiki=wiki), start)


@route("POST", "/links")
def link(memory: Caller, body: schemas.Link) -> core.Linked:
    return memory.link(**dict(body))


@route("GET", "/backlinks")
def backlinks(
    memory: Caller, target: str, wiki: str | None = None, start: Start = 0, limit: Limit = _LIMIT
) -> list[core.PageName]:
    return memory.backlinks(target, wiki=wiki)[start : start + limit]


@route("GET", "/rules")
def rules(memory: Caller, start: Start = 0, limit: Limit = _LIMIT) -> list[core.Fact]:
    return memory.rules()[start : start + limit]


@route("GET", "/log")
def log(memory: Caller, limit: Limit = _LIMIT) -> list[core.Logged]:
    """The newest entries of the journal, oldest first."""
    return memory.log(limit=limit)


@route("GET", "/review")
def review(
    memory: Caller, wiki: str | None = None, about: str | None = None, limit: Limit = _LIMIT
) -> list[core.ReviewPair]:
    """The newest pairs that wait for a decision, or those `about` one fact."""
    return memory.review(wiki=wiki, about=about, limit=limit)


@route("POST", "/review")
def resolve(memory: Caller, body: schemas.Decision) -> core.Resolved:
    """Settle a pair. With `supersede`, `b` replaces `a`."""
    return memory.resolve(body.a, body.b, body.decision)
