"""The results of dedup and compare, for people."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from mwe_core.cli.output import brief, counted, dim, safe

if TYPE_CHECKING:
    from mwe_core.study import Comparison, Deduplicated, Result


def deduplicated(result: Deduplicated, output: str | None) -> Iterator[str]:
    for pair in result.pairs:
        word, colour = ("duplicate", "yellow") if pair.duplicate else ("distinct", "green")
        yield f"{pair.similarity:.2f} {click.style(word, colour)} ({brief(pair.reason)})"
        yield f"{dim(f'{pair.a:>6}')}  {brief(pair.a_text)}"
        yield f"{dim(f'{pair.b:>6}')}  {brief(pair.b_text)}"
    yield (
        f"{counted(result.rows, 'row')}, {counted(len(result.pairs), 'near pair')}, "
        f"{counted(len(result.dropped), 'duplicate row')}."
    )
    if output:
        yield f"Wrote {counted(result.rows - len(result.dropped), 'row')} to {safe(output)}."


def compared(comparison: Comparison) -> Iterator[str]:
    for data in comparison.sets:
        results = comparison.results_on(data)
        counts = f"{counted(data.duplicates, 'duplicate')}, {data.distinct:,} distinct"
        yield f"{click.style(safe(data.name), bold=True)}: {counts}"
        yield ""
        header = ["", "Threshold", "Caught", "Wrongly merged", "Precision", "F1", "AP", "Pairs/s"]
        yield from _table([header, *(row for result in results for row in _figures(result))])
        yield ""
        yield (
            f"Tuned on half of the pairs to merge at most {comparison.budget * 100:g}% of distinct "
            "ones, and measured on the rest:"
        )
        yield from _table([header[:4], *map(_tuned, results)])
        if (best := comparison.best_on(data)) and best.tuned:
            yield ""
            yield "The best within the budget, for the top of mwe.toml (then run `mwe reindex`):"
            yield from (f"  {safe(line)}" for line in best.tuned.toml.splitlines())
        yield ""
    yield dim(f"95% intervals in brackets. AP is average precision. Seed {comparison.seed}.")


def _figures(result: Result) -> tuple[list[str], list[str]]:
    shown = result.headline
    values = [f"{one.value:.1%}" if one else "-" for one in shown]
    return (
        [safe(result.name), f"{result.threshold:g}", *values, f"{result.pairs_per_second:,.0f}"],
        ["", "", *(dim(one.interval) if one else "" for one in shown), ""],
    )


def _tuned(result: Result) -> list[str]:
    tuned = result.tuned
    if tuned is None:
        return [safe(result.name), "none fits", "", ""]
    return [safe(result.name), f"{tuned.threshold:g}", str(tuned.caught), str(tuned.wrongly_merged)]


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [
        max(len(click.unstyle(cell)) for cell in column) for column in zip(*rows, strict=True)
    ]
    for name, *cells in rows:
        padded = (
            " " * (width - len(click.unstyle(cell))) + cell
            for cell, width in zip(cells, widths[1:], strict=True)
        )
        yield "  ".join([name.ljust(widths[0]), *padded]).rstrip()
