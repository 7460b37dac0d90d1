"""Commands that keep a home whole: upkeep, doctor, backup and export."""

import sys
import time
from typing import TYPE_CHECKING

import click

from mwe_core.cli import options, tend_views
from mwe_core.cli.options import Reply, command
from mwe_core.cli.output import counted, fail, plain, safe, verb
from mwe_core.model.errors import MweError
from mwe_core.model.results import Exported

if TYPE_CHECKING:
    from mwe_core.memory import Memory

_SECONDS = {"s": 1, "m": 60, "h": 3600}


def _interval(context: object, parameter: object, text: str | None) -> float | None:
    if text is None:
        return None
    try:
        seconds = float(text.rstrip("smh")) * _SECONDS.get(text[-1], 1)
    except ValueError:
        seconds = 0
    if not 0 < seconds < 1e8:
        raise click.BadParameter("write it like 30, 30s, 5m or 1h")
    return seconds


@command()
@click.option("--every", callback=_interval, metavar="TIME", help="Repeat, as in 30s or 5m.")
@click.option("--consolidate", is_flag=True, help="Also merge duplicates.")
def upkeep(memory: Memory, every: float | None, consolidate: bool) -> Reply:
    """Promote the buffer, take in hand edits and bring pages up to date."""
    as_json = click.get_current_context().params["as_json"]
    while True:
        try:
            result = memory.upkeep(consolidate=consolidate)
        except MweError as error:
            if every is None:
                raise
            fail(type(error).__name__, str(error), as_json)  # The store may be back next time.
        else:
            lines = list(tend_views.tended(result))
            if every is None:
                return Reply(
                    result, lines or ["Nothing to do."], exit_code=int(bool(result.problems))
                )
            options.show(Reply(result, lines), as_json)
        time.sleep(every)


@command()
@click.option("--fix", is_flag=True, help="Mend what can be mended.")
def doctor(memory: Memory, fix: bool) -> Reply:
    """Compare rows, indexes and pages."""
    findings = memory.doctor(fix=fix)
    left = sum(not finding.mended for finding in findings)
    lines = [f"{'Mended: ' * one.mended}{safe(one.where)}: {safe(one.what)}" for one in findings]
    hint = "." if fix else ". Run `mwe doctor --fix`."
    lines.append(counted(left, "finding") + hint if left else "Rows, indexes and pages agree.")
    return Reply({"clean": not left, "findings": findings}, lines, exit_code=int(bool(left)))


@command()
@click.argument("folder", metavar="DIR")
def backup(memory: Memory, folder: str) -> Reply:
    """Copy the whole home to a new folder, while it is in use."""
    result = memory.backup(folder)
    how = (
        "use it as --home"
        if result.format == "home"
        else "import its archive.jsonl into a new home"
    )
    return Reply(result, [f"{_written(result)}. To restore, {how}."])


@command()
@click.argument("target", metavar="[PATH]", default="-")
@click.option("--format", type=click.Choice(["archive", "markdown"]), default="archive")
@click.option("--all", "everything", is_flag=True, help="Everyone's facts, for the operator.")
def export(memory: Memory, target: str, format: str, everything: bool) -> Reply:
    """Write what you may read as an archive, or as Markdown pages.

    With no PATH, the archive goes to stdout.
    """
    if target != "-":
        result = memory.export(target, format=format, all=everything)
        return Reply(plain(result), [_written(result)])
    if click.get_current_context().params["as_json"]:
        raise click.UsageError(
            "An archive is JSON Lines, not one document. Name a PATH with --json."
        )
    memory.export(sys.stdout.buffer, format=format, all=everything)
    return Reply(None, [])


def _written(result: Exported) -> str:
    return f"{verb('wrote')} {counted(result.facts, 'fact')} to {safe(result.path or '')}"
