"""Commands that measure dedup on files, with no home: dedup and compare."""

import sys
from pathlib import Path
from typing import Any

import click

from mwe_core.cli import options, study_views
from mwe_core.cli.options import Decorator, Reply, show
from mwe_core.cli.output import progress

_reading = options.together(
    click.option("--format", metavar="NAME", help="lines, jsonl or csv. [from the file]"),
    click.option("--encoding", metavar="NAME", help="For a file that is not Unicode."),
    click.option("--threshold", type=float, help="The score from which a pair is judged."),
)


def _several(name: str, target: str, help: str) -> Decorator:
    return click.option(name, target, multiple=True, metavar="NAME", help=f"{help} Repeatable.")


@options.common
@click.command()
@click.argument("file")
@click.option("--output", "-o", metavar="FILE", help="Write the file without its duplicates.")
@click.option("--column", metavar="NAME", help="The column or key that holds the text.")
@_reading
@click.option("--metric", metavar="NAME", help="The metric that scores pairs.")
@click.option("--curator", metavar="NAME", help="The curator that judges pairs.")
@click.option("--embedder", metavar="NAME", help="The embedder, for a metric that needs one.")
@click.option("--forms/--no-forms", default=True, help="Also judge low scores that share a form.")
def dedup(file: str, user: str | None, as_json: bool, **parameters: Any) -> int:
    """List the near-duplicate pairs of FILE (- for stdin).

    FILE holds lines of text, JSON Lines or CSV. No home is needed.
    """
    from mwe_core import study

    if parameters["output"] == "-":
        raise click.UsageError("--output takes a file, since the pairs go to stdout.")
    result = study.dedup(sys.stdin.buffer if file == "-" else file, **parameters)
    return show(Reply(result, study_views.deduplicated(result, parameters["output"])), as_json)


@options.common
@click.command()
@click.argument("files", metavar="[PAIRS]...", nargs=-1)
@_several("--metric", "metrics", "A metric to try. [all that can run]")
@_several("--curator", "curators", "A curator to try. [careful and threshold]")
@_several("--embedder", "embedders", "An embedder for the metrics that need one.")
@_reading
@click.option("--budget", default=0.01, help="The share of distinct pairs it may merge. [0.01]")
@click.option("--seed", default=0, help="For the sample, the split and the intervals. [0]")
@click.option("--sample", type=int, metavar="N", help="Use only N pairs of each file.")
@click.option("--a", metavar="COLUMN", help="The column of the older text.")
@click.option("--b", metavar="COLUMN", help="The column of the newer text.")
@click.option("--label", metavar="COLUMN", help="The column of the label.")
@click.option("--category", metavar="COLUMN", help="The column to break down by. [category]")
@_several("--positive", "positive", "A label that means duplicate, where all others do not.")
@click.option("--csv", metavar="FILE", help="Write the figures as CSV (- for stdout).")
@click.option("--html", metavar="FILE", help="Write a report. It needs the study extra.")
def compare(
    files: tuple[str, ...],
    csv: str | None,
    html: str | None,
    user: str | None,
    as_json: bool,
    **parameters: Any,
) -> int:
    """Measure metrics and curators on labelled pairs.

    PAIRS are JSON Lines, CSV or TSV. With none, it uses a small model-labelled set.
    """
    from mwe_core import study
    from mwe_core.study import report, saving

    if csv == "-" and as_json:
        raise click.UsageError("Only one of --json and --csv can go to stdout.")
    if html == "-":
        raise click.UsageError("--html takes a file, since the figures go to stdout.")
    for target in filter(None, (csv, html)):
        saving.check_target(target)
        if target != "-" and Path(target).resolve() in [Path(file).resolve() for file in files]:
            raise click.UsageError(f"{target} holds the pairs. Write the results to another file.")
    if html:
        report.require_extra()
    sources = (sys.stdin.buffer if file == "-" else file for file in files)
    with progress("Comparing", "pair") as tell:
        comparison = study.compare(*sources, progress=tell, **parameters)
    if html:
        saving.save(html, study.as_html(comparison).encode())
    if csv == "-":
        click.echo(study.as_csv(comparison), nl=False)
        return 0
    if csv:  # With the mark by which Excel knows UTF-8.
        saving.save(csv, study.as_csv(comparison).encode("utf-8-sig"))
    return show(Reply(comparison.summary(), study_views.compared(comparison)), as_json)


COMMANDS = [dedup, compare]
