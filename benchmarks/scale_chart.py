"""Cost against size, for `scale.py`."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullFormatter, StrMethodFormatter

_CALLS = ("capture", "supersede", "forget", "search", "read")
_JOBS = ("import", "consolidate", "export", "doctor")
_STROKES = {"SQLite": "-", "Postgres": "--"}


def draw(wikis, calls, jobs, path: Path) -> None:
    figure = Figure((11, 4.4), layout="constrained")
    panels = (
        ("One call through Python", "milliseconds", calls, _CALLS, lambda size: 1e3),
        ("A whole command", "microseconds for each fact", jobs, _JOBS, lambda size: 1e6 / size),
    )
    for axes, (title, unit, costs, names, scale) in zip(figure.subplots(1, 2), panels, strict=True):
        axes.set(title=title, xlabel="facts", ylabel=unit, xscale="log", yscale="log")
        key = [Line2D([], [], color="gray", ls=ls, label=store) for store, ls in _STROKES.items()]
        for number, name in enumerate(filter(costs.__contains__, names)):
            key.append(Line2D([], [], color=f"C{number}", label=name))
            for store, stroke in _STROKES.items():
                own = {
                    len(wiki.texts.stored): cost.seconds
                    for wiki, cost in zip(wikis, costs[name], strict=True)
                    if wiki.name.startswith(store)
                }
                heights = [seconds * scale(size) for size, seconds in own.items()]
                axes.plot(list(own), heights, f"o{stroke}", color=f"C{number}", markersize=4)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
            axis.set_minor_formatter(NullFormatter())
        axes.grid(alpha=0.3)
        axes.legend(handles=key, frameon=False, fontsize="small")
    figure.savefig(path, dpi=100)
