"""What commands share: the common options, opening the home, and printing the result."""

import sys
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, NamedTuple

import click

from mwe_core.cli.output import dim, in_chunks, print_json
from mwe_core.model import limits
from mwe_core.model.facts import KINDS

type Decorator = Callable[[Any], Any]


class Reply(NamedTuple):
    """A result for programs and the same for people."""

    value: object
    lines: Iterable[str]
    if_empty: str = ""
    exit_code: int = 0


def together(*decorators: Decorator) -> Decorator:
    def apply(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def command(name: str | None = None) -> Callable[[Callable[..., Reply]], click.Command]:
    """Make a command of a function that takes a `Memory` and its own parameters."""

    def make(function: Callable[..., Reply]) -> click.Command:
        @wraps(function)
        def run(home: str | None, user: str | None, as_json: bool, **parameters: Any) -> int:
            from mwe_core.memory import Memory

            with Memory.open(home, user=user) as memory:
                return show(function(memory, **parameters), as_json)

        made: click.Command = common(click.command(name)(run))
        return made

    return make


def show(reply: Reply, as_json: bool) -> int:
    if as_json:
        print_json(reply.value)
        return reply.exit_code
    is_empty = True
    for text in filter(None, map("\n".join, in_chunks(iter(reply.lines)))):
        click.echo(text)
        is_empty = False
    if is_empty and reply.if_empty:
        click.echo(dim(reply.if_empty), err=True)
    return reply.exit_code


def _from_stdin(context: click.Context, parameter: click.Parameter, text: str | None) -> str | None:
    if text != "-":
        return text
    # Enough to be refused if it is too long, and no more.
    data = sys.stdin.buffer.read(limits.TEXT_BYTES + 8)
    return data.decode("utf-8-sig", "surrogateescape").removesuffix("\n").removesuffix("\r")


def split_commas(context: object, parameter: object, values: tuple[str, ...]) -> list[str] | None:
    return (
        [item for value in values for item in value.split(",") if item.strip()] if values else None
    )


def text_argument(required: bool = True) -> Decorator:
    return click.argument("text", required=required, callback=_from_stdin)


def principals(name: str, help: str) -> Decorator:
    return click.option(name, multiple=True, callback=split_commas, metavar="WHO", help=help)


common = together(
    click.option("--json", "as_json", is_flag=True, help="Print one JSON document."),
    click.option("--as", "user", metavar="USER", help="Who acts. [MWE_USER, or the login name]"),
    click.option("--home", metavar="DIR", help="The home folder. [MWE_HOME, or the data folder]"),
)
fact_id = click.argument("fact_id", metavar="ID")
wiki = click.option("--wiki", metavar="NAME", help="The wiki. [your own]")
reason = click.option("--reason", help="Why, for the journal.")
force = click.option("--force", is_flag=True, help="Store it even if a plugin would refuse it.")
fact_fields = together(
    force,
    click.option("--page", metavar="PATH", help="A page such as plans/q3.md."),
    click.option("--kind", metavar="KIND", help=f"One of {', '.join(KINDS)}."),
    principals("--allow", "A reader: user:NAME, group:NAME or global. Repeatable."),
    click.option("--private", is_flag=True, help="No reader but you."),
    click.option("--topic", "topics", multiple=True, callback=split_commas, help="Repeatable."),
    click.option("--valid-from", metavar="TIME", help="When it starts to hold. [now]"),
    click.option("--valid-to", metavar="TIME", help="When it stops holding."),
)
placing = together(
    wiki,
    click.option("--owner", metavar="WHO", help="Whose fact it is. [the wiki's owner]"),
    fact_fields,
)
capturing = together(
    placing,
    click.option("--dedup/--no-dedup", default=True, help="Skip repeats, or keep everything."),
    click.option("--threshold", type=float, help="The score from which a pair is judged."),
    click.option("--curator", metavar="NAME", help="The curator that judges pairs."),
)
filters = together(
    click.option("--wiki", metavar="NAME", help="Only this wiki."),
    click.option("--kind", metavar="KIND", help="Only this kind."),
    click.option("--topic", help="Only this topic."),
    click.option("--as-of", metavar="TIME", help="The facts that were valid then."),
)
sharing = together(
    click.argument("who", nargs=-1, callback=split_commas),
    principals("--allow", "The same as WHO."),
    principals("--revoke", "Someone to take off the list. Repeatable."),
)


def allowed_and_revoked(
    given: dict[str, list[str] | None], needed: bool = True
) -> tuple[list[str], list[str]]:
    """Read the parameters of `sharing`."""
    if needed and not any(given.values()):
        raise click.UsageError("Name someone to share with, or use --revoke.")
    return (given["who"] or []) + (given["allow"] or []), given["revoke"] or []
