"""`mwe demo`: the promise in one screen, in a scratch home."""

import shlex
import tempfile
from collections.abc import Iterable

import click

from mwe_core.cli import options, views
from mwe_core.cli.output import dim, plain
from mwe_core.model.facts import short_id

_PAGE = "studio.md"


@options.common
@click.command()
def demo(as_json: bool, **unused: object) -> int:
    """Show what mwe does, in a scratch home."""
    from mwe_core.memory import Memory

    lines: list[str] = []
    steps: list[object] = []

    def title(text: str) -> None:
        lines.extend(([""] if lines else []) + [click.style(text, bold=True)])

    def step(words: list[str], result: object, shown: Iterable[str]) -> None:
        typed = shlex.join(["mwe", *words])
        steps.append({"command": typed, "result": plain(result)})
        lines.extend(
            [dim("$ ") + typed, *("  " + one for line in shown for one in line.split("\n"))]
        )

    # The parts are named, so that MWE_STORE cannot lead the demo into a real store.
    with (
        tempfile.TemporaryDirectory() as home,
        Memory.open(
            home, user="ana", store="sqlite", metric="jaccard6", curator="careful", embedder="none"
        ) as ana,
    ):

        def capture(text: str, private: bool = False) -> str:
            result = ana.capture(text, page=_PAGE, private=private)
            flags = ["--page", _PAGE] + ["--private"] * private
            said = [line for line in views.capture(result) if "mwe " not in line]
            step(["capture", text, *flags], result, said)
            return short_id(result.fact_id)

        ana.share_wiki("ana", ["user:ben"])
        title("A repeat is skipped. (Ana acts, and has shared her wiki with Ben.)")
        old = capture("The kiln is fired at 1200 degrees")
        capture("the kiln is fired at 1200 degrees.")
        title("A correction is kept, and then supersedes the older fact.")
        new = capture("The kiln is fired at 1260 degrees")
        result = ana.supersede(old, by=new)
        step(["supersede", old, "--by", new], result, views.superseded(result))
        title("One page, two readers.")
        capture("The surprise party for Ben is on Friday", private=True)
        for reader in ("ana", "ben"):
            page = ana.as_user(reader).read(_PAGE, wiki="ana")
            step(["read", _PAGE, "--wiki", "ana", "--as", reader], page, views.page(page))
    return options.show(options.Reply(steps, lines), as_json)
