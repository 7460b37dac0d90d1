import numpy as np
import pytest
from datasketch import MinHash
from hypothesis import given
from hypothesis import strategies as st

from mwe_core import ReindexNeeded
from mwe_core.dedup.keys import scoped_keys
from mwe_jaccard import minhash
from mwe_jaccard.metrics import GramJaccard, WordJaccard

SCHEME = minhash.new_scheme()


@pytest.mark.parametrize("metric", [GramJaccard(), WordJaccard()])
@given(batch=st.lists(st.text(min_size=1), min_size=1, max_size=6))
def test_signatures_equal_datasketch_bit_for_bit(metric, batch):
    ours = minhash.signatures(metric.hashed(batch), SCHEME)
    for text, signature in zip(batch, ours.T, strict=True):
        theirs = MinHash(num_perm=len(signature), seed=1, hashfunc=int)
        theirs.update_batch(metric.hashed([text]).ravel().tolist())
        assert np.array_equal(signature, theirs.hashvalues)


@pytest.mark.parametrize("metric", [GramJaccard(), WordJaccard()])
@given(batch=st.lists(st.text(), min_size=1, max_size=6))
def test_keys_do_not_depend_on_the_batch(metric, batch):
    alone = scoped_keys(batch[:1], [("scope",)], metric, SCHEME)
    together = scoped_keys(batch * 60, [("scope",)] * len(batch) * 60, metric, SCHEME)
    assert (together[:: len(batch)] == alone).all()


@given(*[st.text("abé日", min_size=6)] * 2, st.sampled_from([1, 100]))
def test_the_score_is_that_of_the_sets_of_windows(a, b, times):
    a *= times
    one, other = ({text[at : at + 6] for at in range(len(text) - 5)} for text in (a, b))
    assert GramJaccard().score(a, b) == len(one & other) / len(one | other)


def test_a_pair_at_the_threshold_is_missed_less_than_once_in_a_thousand():
    generator, metric = np.random.default_rng(1), GramJaccard()
    letters = generator.integers(97, 123, (10_000, 105), np.uint8)
    long = [row.tobytes().decode() for row in letters]
    short = [text[:90] for text in long]
    assert metric.score(long[0], short[0]) == 0.85
    shared = (metric.keys(long, SCHEME) == metric.keys(short, SCHEME)).any(axis=1)
    assert (~shared).sum() < 10


def test_stored_keys_stay_the_same():
    """If this fails, homes in use would stop finding their facts: rename the scheme."""
    assert GramJaccard().keys(["The kiln is serviced"], SCHEME)[0, 0] == 17441131815259825648


def test_an_unknown_scheme_is_refused():
    with pytest.raises(ReindexNeeded):
        GramJaccard().keys(["text"], "legacy 00")


@pytest.mark.parametrize(
    ("one", "other", "low", "high"),
    [
        ("milk and eggs", "Eggs and milk!", 1, 1),
        ("Склад API закрыт", "Офис API открыт", 0.2, 0.2),
        ("API 的密钥每月轮换", "API 文档在网站上", 0, 0.1),
        ("?", "!", 0, 0),
    ],
)
def test_words_of_any_script(one, other, low, high):
    assert low <= WordJaccard().score(one, other) <= high
