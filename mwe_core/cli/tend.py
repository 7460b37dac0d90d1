"""Commands that put facts in order: consolidate, review, undo and sync."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from mwe_core.cli import keep, options, tend_views
from mwe_core.cli.options import Reply, command
from mwe_core.cli.output import counted, on_terminal, safe
from mwe_core.model.errors import MweError
from mwe_core.model.results import ReviewPair

if TYPE_CHECKING:
    from mwe_core.memory import Memory

_notes = click.option("--notes", metavar="DIR", help="A folder of notes, in place of the store.")
_kind = click.option("--kind", metavar="KIND", help="The kind of notes that name none.")
_PROMPT = "keep [b]oth, [m]erge, [n]ewer supersedes, [o]lder supersedes, [s]kip, [q]uit"


@command()
@_notes
@_kind
@click.option("--wiki", metavar="NAME", help="Only this wiki.")
@click.option("--dry-run", is_flag=True, help="Report, and change nothing.")
@click.option("--threshold", type=float, help="The score from which a pair is judged. [0.9]")
@click.option("--metric", metavar="NAME", help="The metric that scores pairs.")
@click.option("--curator", metavar="NAME", help="The curator that judges pairs.")
def consolidate(memory: Memory, **parameters: Any) -> Reply:
    """Merge duplicates that were captured apart."""
    result = memory.consolidate(**parameters)
    return Reply(result, tend_views.consolidated(result, parameters["notes"]))


@command()
@click.argument("pair", metavar="[A B]", nargs=2, required=False)
@_notes
@click.option("--wiki", metavar="NAME", help="Only this wiki.")
@click.option("--keep-both", is_flag=True, help="A and B are different facts.")
@click.option("--merge", is_flag=True, help="They are one fact: keep the survivor.")
@click.option("--supersede", is_flag=True, help="B corrects A.")
@click.option("--limit", type=click.IntRange(1), help="Only the newest pairs.")
@click.option("--list", "only_list", is_flag=True, help="Do not ask, even on a terminal.")
def review(
    memory: Memory,
    pair: tuple[str, str] | None,
    notes: str | None,
    wiki: str | None,
    limit: int | None,
    only_list: bool,
    **flags: bool,
) -> Reply:
    """Settle the near matches that were not merged.

    On a terminal it asks about each. Or name a pair, with one decision.
    """
    decisions = [name.replace("_", "-") for name, given in flags.items() if given]
    if len(decisions) != bool(pair):
        raise click.UsageError("Give A and B with one of --keep-both, --merge and --supersede.")
    if pair:
        result = memory.resolve(*pair, decisions[0], notes=notes)
        return Reply(result, tend_views.resolved(result))
    pairs = memory.review(notes=notes, wiki=wiki, limit=limit)
    as_json = click.get_current_context().params["as_json"]
    if pairs and on_terminal() and not (only_list or as_json):
        return Reply(None, [f"Settled {counted(_ask_about(memory, pairs, notes), 'pair')}."])
    return Reply(pairs, tend_views.review(pairs, notes), "Nothing to review.")


def _ask_about(memory: Memory, pairs: Sequence[ReviewPair], notes: str | None) -> int:
    settled = 0
    retired: set[str | None] = set()
    for number, pair in enumerate(pairs, 1):
        if not retired.isdisjoint((pair.a, pair.b)):
            continue
        click.echo("\n".join(["", f"{number} of {len(pairs)}", *tend_views.pair(pair)]))
        answer = click.prompt(_PROMPT, "s", type=click.Choice("bmnosq", False), show_choices=False)
        if answer == "q":
            break
        if answer != "s":
            a, b = (pair.b, pair.a) if answer == "o" else (pair.a, pair.b)
            decision = {"b": "keep-both", "m": "merge"}.get(answer, "supersede")
            try:
                retired.add(memory.resolve(a, b, decision, notes=notes).retired)
                settled += 1
            except MweError as error:
                click.echo(safe(str(error)), err=True)
    return settled


@command()
@click.argument("run", required=False)
@_notes
def undo(memory: Memory, run: str | None, notes: str | None) -> Reply:
    """Undo a consolidation.

    RUN is the ending of its id, or `last`. With none, list the runs.
    """
    if run is None:
        runs = memory.runs(notes=notes)
        return Reply(runs, tend_views.runs(runs), "There is no run to undo.")
    result = memory.undo(run, notes=notes)
    return Reply(result, tend_views.undone(result))


@command()
@click.argument("folder", metavar="DIR")
@options.wiki
@click.option("--private", is_flag=True, help="Allow a wiki that is shared with nobody.")
@_kind
def sync(memory: Memory, **parameters: Any) -> Reply:
    """Exchange a wiki's facts with a folder of notes, both ways."""
    result = memory.sync(**parameters)
    return Reply(result, tend_views.synced(result))


COMMANDS = [consolidate, review, undo, sync, keep.upkeep, keep.doctor, keep.backup]
