import os
import sys
from typing import TYPE_CHECKING

import click

from mwe_core.commands import Reply, command

if TYPE_CHECKING:
    from mwe_core import Memory

upkeep_every = click.option(
    "--upkeep-every",
    type=click.IntRange(0, 86_400),
    default=60,
    metavar="SECONDS",
    help="The time between upkeep passes, or 0 for none. [60]",
)


@upkeep_every
@command()
def mcp(memory: Memory, upkeep_every: int) -> Reply:
    """Serve the memory to an agent, over MCP on stdin and stdout."""
    from mwe_mcp.server import build_server
    from mwe_mcp.timer import upkeep_timer

    _flush_to_stderr()
    with upkeep_timer(memory, upkeep_every):
        build_server(lambda request: memory).run()
    _flush_to_stderr()
    sys.exit()  # A reply would be printed, and stdout is the protocol's.


def _flush_to_stderr() -> None:
    """The SDK guards stdout while it runs, but not from what plugins left in the buffer."""
    protocol = os.dup(1)
    try:
        os.dup2(2, 1)
        sys.stdout.flush()
    finally:
        os.dup2(protocol, 1)
        os.close(protocol)
