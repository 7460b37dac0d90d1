"""A comparison as CSV, one row for each combination on each set."""

import csv
import io

from mwe_core.study.results import Comparison, Estimate, Result

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def as_csv(comparison: Comparison) -> str:
    run = {"budget": comparison.budget, "seed": comparison.seed}
    rows = [
        _row(result) | run | {"mwe_version": comparison.versions.get("mwe")}
        for result in comparison.results
    ]
    sheet = io.StringIO()
    csv.writer(sheet).writerows([rows[0], *(map(_inert, row.values()) for row in rows)])
    return sheet.getvalue()


def _row(result: Result) -> dict[str, object]:
    tuned = result.tuned
    return {
        **{name: getattr(result, name) for name in ("set", "metric", "curator", "embedder")},
        "threshold": result.threshold,
        "duplicates": result.caught.total,
        "distinct": result.wrongly_merged.total,
        **_cells("caught", result.caught),
        **_cells("wrongly_merged", result.wrongly_merged),
        **_cells("precision", result.precision),
        **_cells("f1", result.f1),
        **_cells("average_precision", result.average_precision),
        "pairs_per_second": round(result.pairs_per_second),
        "tuned_threshold": tuned.threshold if tuned else None,
        **_cells("tuned_caught", tuned.caught if tuned else None),
        **_cells("tuned_wrongly_merged", tuned.wrongly_merged if tuned else None),
    }


def _cells(name: str, estimate: Estimate | None) -> dict[str, object]:
    parts = {name: "value", f"{name}_low": "low", f"{name}_high": "high"}
    return {key: estimate and round(getattr(estimate, part), 6) for key, part in parts.items()}


def _inert(cell: object) -> object:
    """A spreadsheet would run a name that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
