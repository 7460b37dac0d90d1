"""The three front ends on one port, behind one guard."""

from collections.abc import Sequence
from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from mcp.server.transport_security import TransportSecuritySettings
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.routing import Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from mwe_core import Memory, MweError
from mwe_mcp.server import build_server
from mwe_web import api, dashboard, sessions
from mwe_web.failures import explained, failure, refusal
from mwe_web.guard import Guard


def build_app(memory: Memory, hosts: Sequence[str] = ()) -> ASGIApp:
    """`hosts` are the names that it answers to, beside those of the loopback."""
    agents = build_server(
        lambda request: request.state.memory, lambda error: explained(error, memory)[1]
    )
    over_http = agents.streamable_http_app(
        stateless_http=True,  # With no session to take over, each message stands on its token.
        json_response=True,
        # The guard checks Host and Origin, for every route alike.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    app = FastAPI(
        title="mwe",
        version=version("mwe"),
        docs_url=None,  # These two pages load scripts from another host.
        redoc_url=None,
        redirect_slashes=False,
        lifespan=lambda app: agents.session_manager.run(),
    )
    app.state.tokens = memory.tokens
    app.router.routes.append(Route("/mcp", over_http, methods=["POST"]))
    app.include_router(api.router)
    app.include_router(sessions.router, include_in_schema=False)
    app.include_router(dashboard.router, include_in_schema=False)
    app.mount("/static", StaticFiles(packages=[("mwe_web", "static")]))

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Whether the server is up. It needs no token."""
        return {"status": "ok"}

    @app.exception_handler(MweError)
    def refused(request: Request, error: MweError) -> Response:
        return refusal(request, error, memory)

    @app.exception_handler(RequestValidationError)
    def malformed(request: Request, error: RequestValidationError) -> Response:
        if isinstance(error.body, bytes):
            message = "Send the body as JSON, with `Content-Type: application/json`."
            return failure(request, 415, "InvalidInput", message)
        # Not the values, which FastAPI would echo: one may be a credential.
        faults = (f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors())
        return failure(request, 422, "InvalidInput", "; ".join(faults))

    @app.exception_handler(HTTPException)
    def unserved(request: Request, error: HTTPException) -> Response:
        response = failure(request, error.status_code, "HTTPError", error.detail)
        response.headers.update(error.headers or {})
        return response

    return Guard(app, memory, hosts)
