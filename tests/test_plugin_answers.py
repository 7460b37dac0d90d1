"""A part that is malformed, or answers so, is an error and never a match."""

from types import SimpleNamespace as Part

import numpy as np
import pytest

from mwe_core import Memory, PluginError, ReindexNeeded
from mwe_core.seams import Verdict, hookimpl
from mwe_core.study import dedup
from mwe_jaccard.metrics import GramJaccard
from support import KILN, texts

pytestmark = pytest.mark.sqlite_only

DOSES = ["The dose is 5 mg", "The dose is 50 mg"]


def curator_saying(verdict):
    return Part(judge=lambda pairs: [verdict] * len(pairs))


def keyed(**changes):
    inner = GramJaccard()
    names = ("threshold", "score", "lowest_keyed_threshold", "key_scheme", "keys")
    members = {name: getattr(inner, name) for name in names} | changes
    return Part(**{name: member for name, member in members.items() if member is not None})


@pytest.mark.parametrize(
    "parts",
    [
        {"curator": curator_saying(Verdict(False, None))},
        {"curator": curator_saying(Verdict("false", "differs"))},
        {"curator": curator_saying(Verdict(0.2, "differs"))},
        {"curator": curator_saying(True)},
        {"curator": Part(judge=lambda pairs: [])},
        *(
            {"metric": Part(threshold=0.9, score=lambda a, b, score=score: score)}
            for score in (float("nan"), 87, -0.5, "0.95", None)
        ),
    ],
)
def test_a_malformed_verdict_or_score_is_an_error(home, parts):
    with Memory.open(home, **parts) as memory:
        memory.capture(DOSES[0])
        with pytest.raises(PluginError):
            memory.capture(DOSES[1])
        memory.capture(DOSES[1], dedup=False)
        with pytest.raises(PluginError):
            memory.consolidate()
        assert texts(memory.list()) == DOSES
    with pytest.raises(PluginError):
        dedup(DOSES, **parts)


def test_numpy_answers_are_taken_as_plain_ones():
    metric = Part(threshold=np.float32(0.5), score=lambda a, b: np.float32(1.00001))
    (pair,) = dedup(DOSES, metric=metric, curator=curator_saying(Verdict(np.True_, "same"))).pairs
    assert pair.duplicate is True
    assert pair.similarity == 1


@pytest.mark.parametrize(
    ("seam", "part", "cause"),
    [
        ("metric", keyed(keys=None, key_scheme=None), "lacks key_scheme, keys"),
        ("metric", keyed(lowest_keyed_threshold=None), "lacks lowest_keyed_threshold"),
        ("metric", keyed(key_scheme=lambda: None), "key_scheme must give a string"),
        ("metric", keyed(keys=lambda texts, scheme: [1] * len(texts)), "a row for each text"),
        ("metric", keyed(keys=lambda texts, scheme: [[]] * len(texts)), "a row for each text"),
        ("metric", keyed(keys=lambda texts, scheme: [[0.5]] * len(texts)), "integers"),
        ("metric", keyed(threshold=85), "threshold must be a number"),
        ("metric", keyed(merge_threshold=float("nan")), "merge_threshold must be a number"),
        ("curator", Part(), "lacks judge"),
        ("curator", Part(judge=print, precedence=1), "precedence must be a method"),
        ("embedder", Part(embed=print, model=None), "model must be a string"),
        ("store", Part(reading=print), "lacks close"),
    ],
)
def test_a_named_part_and_a_ready_object_are_checked_alike(home, seam, part, cause):
    plugin = Part(**{f"mwe_{seam}s": hookimpl(lambda: {"mine": lambda setup: part})})
    for chosen in ("mine", part):
        with (
            pytest.raises(PluginError, match=cause),
            Memory.open(home, plugins=[plugin], **{seam: chosen}) as memory,
        ):
            memory.capture(KILN)


def test_a_metric_that_gains_keys_needs_a_reindex(home):
    with Memory.open(home, metric=Part(threshold=0.85, score=GramJaccard().score)) as memory:
        memory.capture(KILN)
    with Memory.open(home, metric=keyed()) as memory:
        with pytest.raises(ReindexNeeded):
            memory.capture(KILN)
        memory.reindex()
        assert memory.capture(KILN).action == "skipped"


def test_a_reranker_must_give_finite_scores(home):
    with Memory.open(home, reranker=Part(relevance=lambda query, texts: [np.nan])) as memory:
        memory.capture(KILN)
        with pytest.raises(PluginError, match="NaN"):
            memory.search("kiln")
