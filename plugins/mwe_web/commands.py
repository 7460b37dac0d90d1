from typing import TYPE_CHECKING

import click

from mwe_core import PluginError
from mwe_core.commands import Reply, command, plain, safe, when
from mwe_mcp.command import upkeep_every

if TYPE_CHECKING:
    from mwe_core import Memory

_PORT = 8765


@upkeep_every
@click.option("--allow-host", multiple=True, metavar="NAME", help="Another name it is reached by.")
@click.option("--port", type=click.IntRange(0, 65_535), default=_PORT, help=f"[{_PORT}]")
@click.option("--host", default="127.0.0.1", help="The address to listen on. [127.0.0.1]")
@command()
def serve(
    memory: Memory, host: str, port: int, allow_host: tuple[str, ...], upkeep_every: int
) -> Reply:
    """Serve MCP, a JSON API and the dashboard on one port."""
    try:
        from mwe_web.running import run
    except ModuleNotFoundError as error:
        raise PluginError(
            f"The server needs {error.name}. In mwe's clone, run: pip install '.[serve]'"
        ) from error
    run(memory, host, port, allow_host, upkeep_every)
    return Reply({"action": "stopped"}, [])


@click.group()
def token() -> None:
    """Create, list and revoke the tokens that `mwe serve` takes."""


@click.option("--days", type=int, help="How long it lasts. [until revoked]")
@click.argument("name", default="")
@command()
def create(memory: Memory, name: str, days: int | None) -> Reply:
    """Make a token that acts as you, or as --as USER. It is shown only once."""
    issued = memory.tokens.create(name, days=days)
    return Reply(plain(issued.token) | {"token": issued.secret}, [issued.secret])


@click.option("--url", default=f"http://127.0.0.1:{_PORT}", help="Where the server is reached.")
@command()
def link(memory: Memory, url: str) -> Reply:
    """Make a link that signs in to the dashboard once, within the hour."""
    address = sign_in_link(memory, url)
    return Reply({"link": address}, [address])


@click.option("--all", "everyone", is_flag=True, help="Those of every user.")
@command("list")
def list_tokens(memory: Memory, everyone: bool) -> Reply:
    """List your tokens, sign-in links and browser sessions."""
    tokens = memory.tokens.list(everyone=everyone)
    lines = (
        f"{one.id}  {one.user}  {one.kind:7}  {when(one.created)} to "
        f"{when(one.expires) if one.expires else 'no end'}  {safe(one.name)}".rstrip()
        for one in tokens
    )
    return Reply(tokens, lines, "No tokens. Make one with `mwe token create`.")


@click.argument("token_id", metavar="ID")
@command()
def revoke(memory: Memory, token_id: str) -> Reply:
    """End a token, link or session at once."""
    revoked = memory.tokens.revoke(token_id)
    return Reply(revoked, [f"Revoked {revoked.id}"])


def sign_in_link(memory: Memory, url: str) -> str:
    return f"{url.rstrip('/')}/sign-in?code={memory.tokens.create_link().secret}"


token.commands = {str(one.name): one for one in (create, link, list_tokens, revoke)}
