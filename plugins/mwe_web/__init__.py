"""`mwe serve` and `mwe token`: MCP over HTTP, a JSON API and a dashboard."""

from typing import TYPE_CHECKING

from mwe_core.seams import hookimpl

if TYPE_CHECKING:
    import click


@hookimpl
def mwe_commands() -> list[click.Command]:
    from mwe_web.commands import serve, token

    return [serve, token]
