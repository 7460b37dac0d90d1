"""Commands that change facts and pages."""

import sys
from typing import TYPE_CHECKING, Any

import click

from mwe_core.cli import options, views
from mwe_core.cli.options import Reply, command
from mwe_core.cli.output import progress

if TYPE_CHECKING:
    from mwe_core.memory import Memory


@command()
@options.text_argument()
@options.capturing
def capture(memory: Memory, **parameters: Any) -> Reply:
    """Remember TEXT (- for stdin), unless it is a repeat."""
    result = memory.capture(**parameters)
    return Reply(result, views.capture(result))


@command()
@options.fact_id
@options.text_argument(required=False)
@click.option("--by", metavar="ID", help="A fact already captured, in place of TEXT.")
@options.fact_fields
@options.reason
def supersede(memory: Memory, **parameters: Any) -> Reply:
    """Replace a fact with its correction.

    The new fact inherits the old one's page, kind, topics and readers unless told otherwise.
    """
    if (parameters["text"] is None) == (parameters["by"] is None):
        raise click.UsageError("Give either TEXT or --by ID.")
    result = memory.supersede(**parameters)
    return Reply(result, views.superseded(result))


@command()
@options.fact_id
@options.text_argument()
@options.reason
@options.force
def edit(memory: Memory, **parameters: Any) -> Reply:
    """Reword a fact, keeping its id and history."""
    result = memory.edit(**parameters)
    return Reply(result, views.changed(result))


@command()
@options.fact_id
@click.argument("page")
def move(memory: Memory, fact_id: str, page: str) -> Reply:
    """Put a fact on another page of its wiki."""
    result = memory.move(fact_id, page)
    return Reply(result, views.changed(result))


@command()
@options.fact_id
@options.sharing
@click.option("--private", is_flag=True, help="First leave no reader but you, its sender.")
def share(memory: Memory, fact_id: str, private: bool, **who: list[str] | None) -> Reply:
    """Change who may read a fact.

    WHO is user:NAME, group:NAME or global.
    """
    allow, revoke = options.allowed_and_revoked(who, needed=not private)
    result = memory.share(fact_id, allow, revoke=revoke, private=private)
    return Reply(result, views.changed(result))


@command()
@click.argument("fact_ids", metavar="ID...", nargs=-1, required=True)
@click.option("--purge", is_flag=True, help="Wipe the text for good, everywhere in the home.")
@options.reason
def forget(memory: Memory, fact_ids: tuple[str, ...], **parameters: Any) -> Reply:
    """Retire facts, or wipe them with --purge."""
    result = memory.forget(*fact_ids, **parameters)
    return Reply(result, views.forgotten(result))


@command()
@options.fact_id
def restore(memory: Memory, fact_id: str) -> Reply:
    """Bring back a forgotten, superseded or skipped text."""
    result = memory.restore(fact_id)
    return Reply(result, views.changed(result))


@command()
@options.fact_id
def verify(memory: Memory, fact_id: str) -> Reply:
    """Record that a fact still holds."""
    result = memory.verify(fact_id)
    return Reply(result, views.changed(result))


@command()
@click.argument("page")
@click.argument("target")
@options.wiki
def link(memory: Memory, **parameters: Any) -> Reply:
    """Add [[TARGET]] to a page, once."""
    result = memory.link(**parameters)
    return Reply(result, views.linked(result))


@command()
@options.text_argument()
@click.option("--container", is_flag=True, help="It is for a list or note that the user asked for.")
@click.option("--supersedes", metavar="ID", help="The fact that it corrects.")
@options.placing
def ingest(memory: Memory, **parameters: Any) -> Reply:
    """Stage a claim for upkeep, or capture it with --container."""
    result = memory.ingest(**parameters)
    return Reply(result, views.ingested(result))


@command("import")
@click.argument("file")
@click.option("--format", metavar="NAME", help="lines, jsonl, csv, archive, mem0 or mcp-memory.")
@click.option("--encoding", metavar="NAME", help="For a file that is not Unicode, such as cp1252.")
@click.option("--column", metavar="NAME", help="The column or key that holds the text.")
@click.option("--text-only", is_flag=True, help="Ignore the other columns.")
@options.capturing
def import_(memory: Memory, file: str, **parameters: Any) -> Reply:
    """Capture each row of FILE (- for stdin), or each note of a folder.

    A bad row is reported and the rest go in. Run it again to complete an interrupted import.
    """
    with progress("Importing", "row") as report:
        source = sys.stdin.buffer if file == "-" else file
        result = memory.import_file(source, progress=report, **parameters)
    for line in views.refusals(result):
        click.echo(line, err=True)
    return Reply(result, views.imported(result), exit_code=1 if result.refused else 0)


COMMANDS = [capture, supersede, edit, move, share, forget, restore, verify, link, ingest, import_]
