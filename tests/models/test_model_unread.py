"""Texts that differ in what a model cannot read, or hardly notices, are not alike."""

from types import SimpleNamespace

import pytest
from model_support import FILLER, shared

from mwe_core import Memory
from mwe_core.study import dedup
from mwe_cosine.metrics import Cosine

UNREAD = [
    ("猫喜欢吃鱼", "狗讨厌洗澡"),
    ("The cat's name is 小黑", "The cat's name is 小黄"),
    ("Build status: 🔥", "Build status: ✅"),
    ("Bring milk🥛", "Bring beer🥛"),
    ("Склад закрыт до понедельника", "Офис открыт по воскресеньям"),
    ("แมวชอบกินปลา", "สุนัขเกลียดการอาบน้ำ"),
    ("고양이는 생선을 좋아한다", "강아지는 목욕을 싫어한다"),
    (f"The digest is {'a' * 120}", f"The digest is {'b' * 120}"),
    (f"{FILLER * 40}The gate is open.", f"{FILLER * 40}Ben owes forty euros."),
]


@pytest.fixture(params=["onnx", "sentence-transformers"])
def parts(request):
    embedder = shared("embedder", request.param)
    return {"metric": "cosine", "curator": "threshold", "embedder": embedder}


def test_such_texts_are_kept_and_their_repeats_skipped(parts, tmp_path):
    with Memory.open(tmp_path / "home", **parts) as memory:
        for text in (text for pair in UNREAD for text in pair):
            assert memory.capture(text).action == "captured", text
            assert memory.capture(f"{text.upper()}.").action == "skipped", text
        assert memory.consolidate().superseded == ()


def test_a_file_has_no_pair_of_them(parts):
    assert dedup([text for pair in UNREAD for text in pair], **parts).pairs == ()


def test_accents_and_quotes_are_read(parts):
    a, b = "Zoë’s café sells a “big” sofa", "Zoe's cafe sells a large couch"
    assert Cosine(parts["embedder"]).score(a, b) > 0.8


def test_one_vector_for_other_foreign_words_is_no_likeness():
    silent = SimpleNamespace(embed=shared("embedder", "onnx").embed)
    assert Cosine(silent).score(*UNREAD[0]) == 0


def test_only_the_words_that_the_model_cannot_read_are_named():
    unread = shared("embedder", "onnx").unread
    assert unread("Bring tea,milk🥛 and x+y") == "milk🥛"
    assert unread(f"{FILLER * 40}The cat is 猫") == "猫"
