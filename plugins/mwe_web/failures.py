"""A failure, as JSON for programs and as a page for people."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from mwe_core import AccessDenied, FactNotFound, LimitExceeded, Memory, MweError, WikiError
from mwe_mcp.errors import is_internal
from mwe_web.rendering import render

_STATUSES = {FactNotFound: 404, WikiError: 404, AccessDenied: 403, LimitExceeded: 413}


def is_for_programs(request: Request) -> bool:
    return bool(request.scope["path"].startswith(("/api/", "/mcp")))


def status_of(error: MweError, memory: Memory) -> int:
    if is_internal(error, memory):
        return 503
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 422)


def failure(request: Request, status: int, name: str, message: str) -> Response:
    message = message.encode(errors="backslashreplace").decode()
    if is_for_programs(request):
        challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else None
        return JSONResponse({"error": name, "message": message}, status, challenge)
    if status == 401:
        return render(request, "sign_in", status)
    return render(request, "failure", status, message=message)
