"""The `mwe` command. It parses, calls `Memory` and prints, and decides nothing."""

import gc
import io
import logging
import os
import sys
from collections.abc import Sequence

import click

from mwe_core.cli import demo, read, setup, tend, write
from mwe_core.cli.output import Warnings, fail
from mwe_core.model.errors import MweError

_SECTIONS = {
    "Write": write.COMMANDS,
    "Read": read.COMMANDS,
    "Tend": tend.COMMANDS,
    "Set up": [demo.demo, *setup.COMMANDS],
}


class _Commands(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return super().get_command(ctx, cmd_name) or self._from_plugins().get(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections = _SECTIONS | {"From plugins": list(self._from_plugins().values())}
        for title, commands in sections.items():
            if commands:
                with formatter.section(title):
                    formatter.write_dl([(c.name or "", c.get_short_help_str(70)) for c in commands])

    def _from_plugins(self) -> dict[str, click.Command]:
        from mwe_core.seams.registry import Registry

        offered = Registry().commands()
        return {command.name: command for command in offered if command.name not in self.commands}


@click.group(
    cls=_Commands,
    commands=[command for commands in _SECTIONS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Every command takes --json, --home and --as after its name. Start with `mwe demo`.",
)
@click.version_option(package_name="mwe", message="mwe %(version)s")
def mwe() -> None:
    """A shared memory for AI agents and teams: Markdown pages over an SQL index."""


def run() -> int:
    """The process's entry. Start-up makes little garbage, and the exit need not collect any."""
    gc.set_threshold(100_000)
    code = main()
    gc.freeze()
    return code


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns 0 when done, 1 when refused or failed, and 2 for wrong usage."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    as_json = "--json" in arguments[: arguments.index("--") if "--" in arguments else None]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    log, warnings = logging.getLogger("mwe"), Warnings()
    log.addHandler(warnings)
    try:
        return int(mwe.main(arguments, "mwe", standalone_mode=False) or 0)
    except MweError as error:
        fail(type(error).__name__, str(error), as_json)
    except click.ClickException as error:
        if as_json:
            fail("UsageError", error.format_message(), as_json)
        else:
            error.show()
        return error.exit_code
    except click.Abort:
        fail("Interrupted", "Interrupted. What was reported as done is stored.", as_json)
    except OSError as error:  # The output itself failed: a closed pipe, or a full disk.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        fail(type(error).__name__, f"{error}.", as_json=False)
    finally:
        log.removeHandler(warnings)
    return 1
