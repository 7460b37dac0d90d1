"""Commands that change nothing."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from mwe_core.cli import keep, options, views
from mwe_core.cli.options import Reply, command
from mwe_core.cli.output import plain

if TYPE_CHECKING:
    from mwe_core.memory import Memory
    from mwe_core.model.facts import Fact

_LISTED_AT_ONCE = 10_000


@command()
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1), default=10, show_default=True)
@options.filters
def search(memory: Memory, words: tuple[str, ...], **parameters: Any) -> Reply:
    """Find facts by their words."""
    hits = memory.search(" ".join(words), **parameters)
    value = [plain(hit.fact) | {"score": hit.score, "fresh": hit.fact.fresh} for hit in hits]
    return Reply(value, views.facts(hit.fact for hit in hits), "Nothing found.")


@command("list")
@options.filters
@click.option("--all", is_flag=True, help="Add facts that are retired or have ended.")
def list_(memory: Memory, **parameters: Any) -> Reply:
    """List facts, oldest first."""

    def in_turn() -> Iterator[Fact]:
        facts = memory.list(**parameters, limit=_LISTED_AT_ONCE)
        yield from facts
        while len(facts) == _LISTED_AT_ONCE:
            facts = memory.list(**parameters, after=facts[-1].id, limit=_LISTED_AT_ONCE)
            yield from facts

    facts = in_turn() if parameters["as_of"] is None else iter(memory.list(**parameters))
    return Reply(facts, views.facts(facts), "No facts. Add one with `mwe capture TEXT`.")


@command()
@options.fact_id
def show(memory: Memory, fact_id: str) -> Reply:
    """Show a fact with its readers and history."""
    details = memory.show(fact_id)
    value = plain(details)
    return Reply(
        plain(value.pop("fact")) | value | {"fresh": details.fact.fresh}, views.details(details)
    )


@command()
@click.argument("page")
@options.wiki
def read(memory: Memory, **parameters: Any) -> Reply:
    """Print a page as you may see it."""
    page = memory.read(**parameters)
    return Reply(page, views.page(page))


@command()
@click.argument("target")
@click.option("--wiki", metavar="NAME", help="Only this wiki.")
def backlinks(memory: Memory, **parameters: Any) -> Reply:
    """List the pages that link to TARGET."""
    names = memory.backlinks(**parameters)
    return Reply(names, views.page_names(names), "No page links there.")


@command()
@click.argument("fact_id", metavar="[ID]", required=False)
@click.option("--limit", type=click.IntRange(0), default=50, help="The newest; 0 for all. [50]")
def log(memory: Memory, fact_id: str | None, limit: int) -> Reply:
    """Show the journal of changes and skips."""
    entries = memory.log(fact_id, limit=limit or None)
    if limit and len(entries) == limit:
        click.echo(f"The newest {limit} entries. --limit 0 shows all.", err=True)
    value = [plain(logged.entry) | {"text": logged.text} for logged in entries]
    return Reply(value, views.log(entries), "The journal is empty.")


@command()
def status(memory: Memory) -> Reply:
    """Show the home, its settings, counts and waiting work."""
    overview = memory.status()
    return Reply(overview, views.overview(overview))


COMMANDS = [search, list_, show, read, backlinks, log, status, keep.export]
