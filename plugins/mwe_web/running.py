"""Listening on a port until interrupted."""

import socket
from collections.abc import Sequence
from contextlib import suppress

import click
import uvicorn

from mwe_core import InvalidInput, Memory
from mwe_mcp.timer import upkeep_timer
from mwe_web.app import build_app
from mwe_web.commands import sign_in_link


def run(memory: Memory, host: str, port: int, names: Sequence[str], upkeep_every: int) -> None:
    config = uvicorn.Config(
        build_app(memory, [host, *names]),
        log_level="warning",
        access_log=False,  # Addresses hold searches and sign-in codes.
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=5,
    )
    with _listen(host, port) as listener, upkeep_timer(memory, upkeep_every):
        shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        url = f"http://{f'[{shown}]' if ':' in shown else shown}:{listener.getsockname()[1]}"
        click.echo(f"Serving {url} (MCP at /mcp, the API's document at /openapi.json)", err=True)
        if all(token.kind == "link" for token in memory.tokens.list()):
            click.echo(f"Sign in as {memory.user}, once: {sign_in_link(memory, url)}", err=True)
        else:
            click.echo(f"For a sign-in link: mwe token link --url {url}", err=True)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # TypeError is for a name that cannot be encoded.
        raise InvalidInput(f"Cannot listen there: {error}. Change --host or --port.") from error
    # asyncio sets this only on sockets that name their protocol. Without it a reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
