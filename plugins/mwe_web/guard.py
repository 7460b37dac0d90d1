"""What every request passes first. A route is closed unless it is named here as open."""

from collections.abc import Sequence

from anyio import to_thread
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mwe_core import Memory, MweError
from mwe_web.failures import failure, is_for_programs, refusal
from mwe_web.sessions import COOKIE, form_key

BODY_BYTES = 2 * 1024 * 1024  # Room for the longest fact, with every byte escaped.
OPEN = frozenset({"/health", "/openapi.json", "/sign-in", "/static/style.css", "/static/icon.svg"})
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; "
        b"base-uri 'none'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]


class Guard:
    def __init__(self, app: ASGIApp, memory: Memory, hosts: Sequence[str]) -> None:
        self.app = app
        self._memory = memory
        self._hosts = {*_LOOPBACK, *map(_name_in, hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        request = Request(scope, receive)
        answer: ASGIApp | None = self._check_site(request) or await self._identify(request)
        if answer is None:
            try:
                body = await _read_body(request)
            except ClientDisconnect:
                return
            if body is None:
                message = f"The request is over the limit of {BODY_BYTES:,} bytes."
                answer = failure(request, 413, "LimitExceeded", message)
            else:
                answer, receive = self.app, _replaying(body, receive)
        await answer(scope, receive, send_with_headers)

    def _check_site(self, request: Request) -> Response | None:
        host = request.headers.get("host", "").lower()
        if _name_in(host) not in self._hosts:
            message = "The server does not answer to this name. Start it with --allow-host NAME."
            return failure(request, 421, "AccessDenied", message)
        if request.headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return failure(request, 403, "AccessDenied", "Requests from other sites are refused.")
        return None

    async def _identify(self, request: Request) -> Response | None:
        if request.scope["path"] in OPEN:
            return None
        user_of = self._memory.tokens.user_of
        try:
            # Never the cookie for programs, since a browser sends it unasked.
            if is_for_programs(request):
                scheme, _, secret = request.headers.get("authorization", "").partition(" ")
                secret = secret.strip() if scheme.lower() == "bearer" else ""
                user = await to_thread.run_sync(user_of, secret)
            else:
                secret = request.cookies.get(COOKIE, "")
                user = await to_thread.run_sync(user_of, secret, "session")
                request.state.form_key = form_key(secret)
        except MweError as error:
            return refusal(request, error, self._memory)
        if user is None:
            message = "Send `Authorization: Bearer TOKEN`, with a token from `mwe token create`."
            return failure(request, 401, "AccessDenied", message)
        request.state.memory = self._memory.as_user(user)
        return None


def _name_in(host: str) -> str:
    """Without its port, which a proxy or a tunnel may change."""
    if host.startswith("["):
        return host[1:].partition("]")[0].lower()
    return (host.partition(":")[0] if host.count(":") == 1 else host).lower()


async def _read_body(request: Request) -> bytes | None:
    """None if it is too long. Counted as it comes, since a length need not be declared."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > BODY_BYTES:
            return None
    return bytes(body)


def _replaying(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay
