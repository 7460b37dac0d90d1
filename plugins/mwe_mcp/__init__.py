"""`mwe mcp`: the memory as tools for an agent."""

from typing import TYPE_CHECKING

from mwe_core.seams import hookimpl

if TYPE_CHECKING:
    import click


@hookimpl
def mwe_commands() -> list[click.Command]:
    from mwe_mcp.command import mcp

    return [mcp]
