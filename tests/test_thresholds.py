"""The configured threshold holds wherever texts are merged."""

import pytest

from mwe_core import Memory
from mwe_core.study import dedup
from support import WordCounts, write_note

START = "The shop by the harbour sells clay, glazes, brushes and tools to the studios of the town"
SHOP = [f"{START} and is open on all days but Sunday until {hour}" for hour in (5, 6)]


@pytest.mark.parametrize("metric", ["jaccard6", "cosine"])
def test_nothing_is_consolidated_under_the_configured_threshold(home, tmp_path, metric):
    notes = tmp_path / "notes"
    with Memory.open(home, metric=metric, curator="threshold", embedder=WordCounts(512)) as memory:
        memory.configure("threshold", "0.995")
        for number, text in enumerate(SHOP):
            assert memory.capture(text).action == "captured"
            write_note(notes, f"memory/{number}.md", text, title="Shop")
        for where in ({}, {"notes": notes}):
            assert memory.consolidate(**where).superseded == ()
            assert memory.consolidate(**where, threshold=0.9, dry_run=True).superseded
        memory.configure("threshold", None)
        assert memory.consolidate().superseded


def test_a_low_threshold_does_not_lower_that_of_consolidation(ana):
    ana.configure("threshold", "0.3")
    for text in ("The shop is open on Sundays", "The shop is open on Mondays"):
        ana.capture(text)
    assert ana.consolidate(curator="threshold").superseded == ()


@pytest.mark.sqlite_only
def test_dedup_keeps_the_homes_threshold_when_its_metric_is_named(ana):
    ana.configure("threshold", "0.995")
    assert dedup(SHOP, metric="jaccard6", curator="threshold").dropped == ()
    assert dedup(SHOP, metric="token-jaccard", curator="threshold").dropped == (2,)
