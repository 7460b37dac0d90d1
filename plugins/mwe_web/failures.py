"""What a caller is told of a failure: JSON for programs, and a page for people."""

import logging

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from mwe_core import (
    AccessDenied,
    EmbedderError,
    FactNotFound,
    LimitExceeded,
    Memory,
    MweError,
    PluginError,
    StoreError,
    WikiError,
)
from mwe_web.rendering import render

_STATUSES = {FactNotFound: 404, WikiError: 404, AccessDenied: 403, LimitExceeded: 413}

log = logging.getLogger("mwe")


def is_for_programs(request: Request) -> bool:
    return bool(request.scope["path"].startswith(("/api/", "/mcp")))


def explained(error: MweError, memory: Memory) -> tuple[int, str]:
    """The status and the message. Paths and store URLs go only to the server's log."""
    if isinstance(error, StoreError | EmbedderError | PluginError) or (
        isinstance(error, WikiError) and (error.__cause__ or str(memory.home) in str(error))
    ):
        log.warning("%s: %s", type(error).__name__, error)
        return 503, "The server could not do this. Its log tells the operator why."
    status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 422)
    return status, str(error)


def refusal(request: Request, error: MweError, memory: Memory) -> Response:
    status, message = explained(error, memory)
    return failure(request, status, type(error).__name__, message)


def failure(request: Request, status: int, name: str, message: str) -> Response:
    message = message.encode(errors="backslashreplace").decode()
    if is_for_programs(request):
        challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else None
        return JSONResponse({"error": name, "message": message}, status, challenge)
    if status == 401:
        return render(request, "sign_in", status)
    return render(request, "failure", status, message=message)
