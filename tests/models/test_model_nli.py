"""The `nli` curator, with its real model."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from model_support import FILLER, make, shared

from mwe_core import Captured, Memory, PluginError, Skipped
from mwe_core.seams import Pair, Verdict
from mwe_nli.guards import may_be_paraphrase
from mwe_nli.model import Model

SOFA = "Ana bought a new sofa.", "Ana purchased a new couch."
DOSE = "Ana takes 5 mg of warfarin", "Ana takes 50 mg of warfarin"
DETAIL = "The car is in the garage", "The red car is in the garage"


def judge(*pairs, curator=None):
    return (curator or shared("curator", "nli")).judge([Pair(*pair, 0.9, 0.8) for pair in pairs])


def both_ways(name):
    lines = (Path(__file__).parent / name).read_text("utf-8").splitlines()[1:]
    return [tuple(line.split(" | ")[::step]) for line in lines for step in (1, -1)]


@pytest.fixture
def asked(monkeypatch):
    """The batches that reach the model."""
    batches, infer = [], Model.infer

    def recording(model, pairs):
        if pairs:
            batches.append(pairs)
        return infer(model, pairs)

    monkeypatch.setattr(Model, "infer", recording)
    return batches


@pytest.mark.parametrize(
    ("name", "duplicate"), [("paraphrases.txt", True), ("distinct.txt", False)]
)
def test_labelled_pairs_are_right_in_either_order(name, duplicate):
    pairs = both_ways(name)
    verdicts = zip(pairs, judge(*pairs), strict=True)
    assert [pair for pair, verdict in verdicts if verdict.duplicate != duplicate] == []


def test_what_careful_accepts_needs_no_model(tmp_path):
    curator = make("curator", f"nli:{tmp_path / 'missing'}")
    pairs = [("buy milk", "Buy milk."), ("周五开会", "周五开会。"), (FILLER * 200, FILLER * 200)]
    assert all(verdict.duplicate for verdict in judge(*pairs, curator=curator))
    with pytest.raises(PluginError, match="missing"):
        judge(SOFA, curator=curator)


def test_reasons_name_the_difference():
    assert judge(DOSE, DETAIL, SOFA) == [
        Verdict(False, "contradiction: 5 -> 50"),
        Verdict(False, "added red"),
        Verdict(True, "paraphrase: bought -> purchased, sofa -> couch"),
    ]


def test_only_a_pair_that_may_still_merge_is_asked_about_twice(asked):
    judge(DOSE, DETAIL, SOFA, ("Склад закрыт", "Склад открыт"))
    assert asked == [[DOSE, DETAIL, SOFA], [SOFA[::-1]]]


def test_without_contradictions_the_guards_spare_the_model(asked):
    curator = make("curator", "nli", contradictions=False)
    assert judge(DOSE, curator=curator) == [Verdict(False, "5 -> 50")]
    assert asked == []


@pytest.mark.parametrize("repeats", [20, 3000])
def test_a_pair_over_the_window_is_never_a_paraphrase(repeats):
    long = tuple(f"{text} {FILLER * repeats}" for text in SOFA)
    assert not judge(long)[0].duplicate


def test_a_change_is_not_lost_among_unchanged_sentences():
    changed = (f"{FILLER * 5}The gate is {state}. {FILLER * 5}" for state in ("open", "shut"))
    assert judge(tuple(changed)) == [Verdict(False, "contradiction: open -> shut")]
    assert not judge((SOFA[0], f"{SOFA[0]} It is blue."))[0].duplicate


def test_threads_share_one_curator():
    pairs = [SOFA, DOSE, DETAIL] * 3
    with ThreadPoolExecutor(4) as pool:
        assert [verdict for (verdict,) in pool.map(judge, pairs)] == judge(*pairs)


def test_a_model_with_other_labels_is_refused():
    with pytest.raises(PluginError, match="no labels for entailment"):
        judge(SOFA, curator=make("curator", "nli:cross-encoder/ms-marco-MiniLM-L6-v2"))


def test_a_capture_skips_a_paraphrase_and_keeps_a_contradiction(tmp_path):
    text = "The spare key to the workshop behind the community hall hangs inside the {} cupboard"
    curator = shared("curator", "nli")
    with Memory.open(tmp_path / "home", user="ana", curator=curator) as memory:
        memory.configure("threshold", "0.6")
        memory.capture(text.format("big"))
        assert isinstance(memory.capture(text.format("large")), Skipped)
        kept = memory.capture(text.format("small"))
    assert isinstance(kept, Captured)
    assert kept.similar[0].reason == "contradiction: big -> small"


_WORDS = "the a of by is being which , . in on May 5 2031 not Ana 's \" paid key after One - ß"
_TEXTS = st.lists(st.sampled_from(_WORDS.split()) | st.text(max_size=3), max_size=12).map(" ".join)


@settings(derandomize=True, deadline=None, database=None, max_examples=500)
@given(_TEXTS, _TEXTS)
def test_the_guards_take_any_text_and_never_pass_a_changed_number(one, other):
    assert may_be_paraphrase(one, other) == may_be_paraphrase(other, one)
    assert not may_be_paraphrase(f"{one} 77", f"{one} 78")
