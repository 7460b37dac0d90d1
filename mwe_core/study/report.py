"""A comparison as one HTML page, with no script and nothing to fetch."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.util import find_spec
from pathlib import Path

from mwe_core.model.errors import MweError
from mwe_core.study.figures import RESAMPLES
from mwe_core.study.results import Comparison, Estimate, Outcome, PairSet, Result, Share, Tuned
from mwe_core.text.differences import Marked, differences

_MISTAKES = 8
_CATEGORIES = 40
_UNCHANGED_CHARACTERS = 300
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_COLUMNS = ("Combination", "Threshold", "Duplicates caught", "Distinct pairs merged")


def require_extra() -> None:
    if not (find_spec("matplotlib") and find_spec("sklearn")):
        raise MweError("The HTML report needs `pip install '.[study]'` in mwe's clone.")


def as_html(comparison: Comparison) -> str:
    require_extra()
    style = Path(__file__).with_name("report.css").read_text("utf-8")
    sets = list(enumerate(comparison.sets))
    links = "".join(f'<a href="#set{at}">{escape(data.name)}</a>' for at, data in sets)
    run = {"seed": comparison.seed, "budget": comparison.budget, **comparison.settings}
    run |= {result.embedder: result.model for result in comparison.results if result.embedder}
    run |= {f"SHA-256 of {data.name}": data.sha256 for data in comparison.sets}
    lines = (
        f"{key}: {value}"
        for key, value in {**run, **comparison.versions}.items()
        if value not in (None, [])
    )
    record = escape("\n".join(lines))
    return "\n".join(
        [
            '<!doctype html><html lang="en"><head><meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>mwe compare</title><style>{style}</style></head><body>",
            "<h1>Dedup comparison</h1>",
            "<p>A missed duplicate costs a line of clutter. A wrong merge loses a fact.</p>",
            f"<nav>{links}</nav>" if len(sets) > 1 else "",
            *(part for at, data in sets for part in _section(comparison, at, data)),
            "<h2>This run</h2><p>Brackets hold 95% intervals: Wilson’s for shares, and a bootstrap "
            f"of {RESAMPLES:,} resamples for F1 and average precision.</p>",
            f"<pre>{record}</pre></body></html>",
        ]
    )


def _section(comparison: Comparison, number: int, data: PairSet) -> Iterator[str]:
    results, best = comparison.results_on(data), comparison.best_on(data)
    keys = [_key(one.name, one.scorer, results) for one in results]
    keyed = list(zip(keys, results, strict=True))
    budget = comparison.budget
    yield f'<h2 id="set{number}">{escape(data.name)}</h2>'
    yield (
        f"<p>{data.duplicates:,} duplicates and {data.distinct:,} distinct pairs. Wrong merges "
        f'over the budget of {budget * 100:g}% are <span class="over">marked</span>.</p>'
    )
    yield _table(
        [*_COLUMNS, "Precision", "F1", "Average precision", "Pairs a second"],
        (
            [
                key,
                *_at_threshold(one, budget),
                *map(_figure, (one.precision, one.f1, one.average_precision)),
                f"{one.pairs_per_second:,.0f}",
            ]
            for key, one in keyed
        ),
    )
    yield "<h3>Best threshold within the budget</h3>"
    yield "<p>Chosen on half of the pairs, and measured on the other half.</p>"
    yield _table(_COLUMNS, ([key, *_at_threshold(one.tuned, budget)] for key, one in keyed))
    if best and best.tuned:
        yield "<h4>For the top of mwe.toml</h4><p>The combination that caught most on the first "
        yield "half, of those that did not clearly break the budget on the other. Then run "
        yield f"<code>mwe reindex</code>.</p><pre>{escape(best.tuned.toml)}</pre>"
    yield from _charts(results)
    if results[0].categories:
        yield from _by_category(keys, results)
    yield "<h3>Worst mistakes</h3>"
    for key, result in keyed:
        yield from _mistakes(key, result, opened=result is (best or results[0]))


def _key(name: str, scorer: str, results: Sequence[Result]) -> str:
    """A name, after a dot in its metric's colour."""
    from mwe_core.study.charts import colour

    shade = colour(list(dict.fromkeys(one.scorer for one in results)).index(scorer))
    dot = f'<span class="dot" style="background:{shade}"></span>'
    return f'<span class="key">{dot}{escape(name)}</span>'


def _at_threshold(run: Result | Tuned | None, budget: float) -> list[str]:
    if run is None:
        return ["none fits", "–", "–"]
    wrong = _figure(run.wrongly_merged)
    if run.wrongly_merged.value > budget:
        wrong = f'<span class="over">{wrong}</span>'
    return [f"{run.threshold:g}", _figure(run.caught), wrong]


def _charts(results: Sequence[Result]) -> Iterator[str]:
    from mwe_core.study import charts

    scorers = {one.scorer: one for one in results}
    legend = "".join(_key(name, name, results) for name in scorers)
    yield (
        "<h3>Precision and recall, by curator</h3><p>Each curve follows the threshold down, and "
        "ends where the curator accepts no more. Dots mark the first table’s thresholds. The grey "
        f'line is the precision of merging everything.</p><div class="legend">{legend}</div>'
    )
    yield _grid(
        (curator, charts.curves([one for one in results if one.curator == curator]))
        for curator in dict.fromkeys(one.curator for one in results)
    )
    yield "<h3>Scores, by metric</h3><p>Where the classes overlap, no threshold parts them.</p>"
    yield _grid((name, charts.histogram(result)) for name, result in scorers.items())


def _by_category(keys: Sequence[str], results: Sequence[Result]) -> Iterator[str]:
    yield "<h3>By category</h3>"
    for title, side in zip(_COLUMNS[:1:-1], ("wrongly_merged", "caught"), strict=True):
        rows = [
            (same[0].name, [getattr(one, side) for one in same])
            for same in zip(*(result.categories for result in results), strict=True)
            if getattr(same[0], side)
        ]
        rows.sort(key=lambda row: -row[1][0].total)
        cut = f", in the {_CATEGORIES} largest of {len(rows):,}" if len(rows) > _CATEGORIES else ""
        yield f"<h4>{title}{cut}</h4>"
        yield _table(
            ["Category", "Pairs", *keys],
            (
                [escape(name), f"{shares[0].total:,}", *(_bar(one, side) for one in shares)]
                for name, shares in rows[:_CATEGORIES]
            ),
        )


def _mistakes(key: str, result: Result, opened: bool) -> Iterator[str]:
    wrong = [one for one in result.outcomes if one.merged and not one.pair.duplicate]
    missed = [one for one in result.outcomes if one.pair.duplicate and not one.merged]
    yield f"<details{' open' * opened}><summary>{key}: {len(wrong):,} wrongly merged, "
    yield f"{len(missed):,} missed</summary>"
    for title, outcomes in (("Distinct, yet merged", wrong), ("Duplicates, yet kept", missed)):
        if outcomes:
            yield f"<h4>{title}, highest score first</h4>"
            yield from map(_diff, sorted(outcomes, key=lambda one: -one.similarity)[:_MISTAKES])
    yield "</details>"


def _diff(outcome: Outcome) -> str:
    pair = outcome.pair
    a, b = differences(pair.a, pair.b)
    notes = f"line {pair.line}", f"score {outcome.similarity:.2f}", pair.category, outcome.reason
    return (
        f'<div class="pair">{_marked(a, "del")}{_marked(b, "ins")}'
        f"<small>{escape(' · '.join(filter(None, notes)))}</small></div>"
    )


def _marked(pieces: Marked, tag: str) -> str:
    half, shown = _UNCHANGED_CHARACTERS // 2, []
    for text, differs in pieces:
        if not differs and len(text) > _UNCHANGED_CHARACTERS:
            text = f"{text[:half]} … {text[-half:]}"
        shown.append(f"<{tag}>{escape(text)}</{tag}>" if differs else escape(text))
    return f"<div>{''.join(shown)}</div>"


def _figure(estimate: Estimate | None) -> str:
    if estimate is None:
        return "–"
    count = f"{estimate.count:,} of {estimate.total:,}" if isinstance(estimate, Share) else ""
    return f"<b>{estimate.value:.1%}</b><small>{count} {estimate.interval}</small>"


def _bar(share: Share, side: str) -> str:
    style = f'class="bar {side}" style="width:{4 * share.value:.2f}em"'
    title = f"{share.count:,} pairs {share.interval}"
    return f'<span title="{title}">{share.value:.1%}</span><span {style}></span>'


def _grid(charts: Iterable[tuple[str, bytes]]) -> str:
    figures = "".join(
        f'<figure><figcaption>{escape(name)}</figcaption><img alt="A chart for {escape(name)}" '
        f'src="data:image/svg+xml;base64,{b64encode(svg).decode()}"></figure>'
        for name, svg in charts
    )
    return f'<div class="charts">{figures}</div>'


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Cells are HTML already."""
    head = "".join(f"<th>{cell}</th>" for cell in header)
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    return f'<div class="scroll"><table><tr>{head}</tr>{body}</table></div>'
