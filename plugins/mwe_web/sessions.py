"""Signing in and out, and proof that a form came from the dashboard."""

import hmac
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request
from starlette.responses import RedirectResponse, Response

from mwe_core import AccessDenied, Memory
from mwe_web.rendering import render

COOKIE = "mwe_session"
Field = Annotated[str, Form()]

router = APIRouter()


def form_key(session: str) -> str:
    return hmac.new(session.encode(errors="replace"), b"form", "sha256").hexdigest()


async def _reader(request: Request) -> Memory:
    memory: Memory = request.state.memory
    return memory


async def _form_sender(request: Request, key: Field = "") -> Memory:
    if not hmac.compare_digest(key.encode(errors="replace"), request.state.form_key.encode()):
        raise AccessDenied("This form is out of date, or from another site. Load its page again.")
    return await _reader(request)


Caller = Annotated[Memory, Depends(_reader)]
FormSender = Annotated[Memory, Depends(_form_sender)]


@router.get("/sign-in")
def sign_in_form(request: Request, code: str = "") -> Response:
    """Opening a link does not spend it, or a chat program's preview would."""
    return render(request, "sign_in", code=code)


@router.post("/sign-in")
def sign_in(request: Request, code: Field = "") -> Response:
    try:
        session = request.app.state.tokens.sign_in(code.strip())
    except AccessDenied as error:
        return render(request, "sign_in", 401, problem=str(error))
    response = RedirectResponse("/", 303)
    # Behind a proxy that ends TLS, only the browser's Origin tells of it.
    secure = request.headers.get("origin", request.url.scheme).startswith("https")
    response.set_cookie(
        COOKIE, session.secret, expires=session.token.expires, httponly=True, secure=secure
    )
    return response


@router.post("/sign-out")
def sign_out(request: Request, memory: FormSender) -> Response:
    memory.tokens.sign_out(request.cookies[COOKIE])
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(COOKIE)
    return response
