"""The report's charts, as SVG. Only this module needs the `study` extra."""

import io
from collections.abc import Sequence

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from sklearn.metrics import precision_recall_curve  # type: ignore[import-untyped]

from mwe_core.study.results import Result

# Okabe and Ito's colours, which people with any kind of colour vision can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#555555", "#b5a900")
_DASHES = ("-", "--", "-.", ":")  # So that a curve shows through one that lies on it.


def colour(at: int) -> str:
    return COLOURS[at % len(COLOURS)]


def curves(results: Sequence[Result]) -> bytes:
    """One curator's, by metric. A dot marks the threshold that each ran with."""
    axes = _axes((5, 3.4), "Duplicates caught (recall)", "Precision")
    for at, result in enumerate(results):
        labels = [outcome.pair.duplicate for outcome in result.outcomes]
        limits = [outcome.merged_up_to for outcome in result.outcomes]
        precision, recall, thresholds = precision_recall_curve(labels, limits)
        reached = np.flatnonzero(thresholds >= 0)  # No threshold merges what the curator refuses.
        dashes = _DASHES[at % len(_DASHES)]
        axes.step(recall[reached], precision[reached], dashes, where="post", color=colour(at))
        if result.precision:
            point = result.caught.value, result.precision.value
            axes.plot(*point, "o", color=colour(at), markersize=8, mec="white", zorder=3)
    if all(one.merged_up_to < 0 for result in results for one in result.outcomes):
        axes.text(0.5, 0.55, "Merges nothing at any threshold", ha="center", color="#66707d")
    axes.axhline(float(np.mean(labels)), color="#999999", linestyle=":", linewidth=1)
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.04))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return _svg(axes)


def histogram(result: Result) -> bytes:
    axes = _axes((5, 2.8), "Score", "Share of the class")
    for duplicate, name, shade in ((True, "duplicates", "#0072b2"), (False, "distinct", "#d55e00")):
        scores = [one.similarity for one in result.outcomes if one.pair.duplicate == duplicate]
        weights = np.full(len(scores), 1 / len(scores))
        axes.hist(scores, 25, range=(0, 1), weights=weights, color=shade, alpha=0.55, label=name)
    axes.axvline(result.threshold, color="#222222", linestyle="--", linewidth=1, label="threshold")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(frameon=False, ncols=3, loc="lower left", bbox_to_anchor=(0, 1))
    return _svg(axes)


def _axes(size: tuple[float, float], across: str, up: str) -> Axes:
    axes = Figure(size, layout="constrained").add_subplot(xlabel=across, ylabel=up)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#eeeeee")
    axes.set_axisbelow(True)
    return axes


def _svg(axes: Axes) -> bytes:
    image, figure = io.BytesIO(), axes.figure
    assert isinstance(figure, Figure)
    with matplotlib.rc_context({"svg.hashsalt": "mwe"}):  # The same ids at every run.
        figure.savefig(image, format="svg", metadata={"Date": None})
    return image.getvalue()
