"""The pairs here are model-labelled."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mwe_careful.curator import Careful
from mwe_core.seams import Pair
from support import SHARED

SAME = [
    ("Water the ferns", "  water   the\nferns!"),
    ("WATER THE FERNS AT 5 PM", "Water the ferns at 5 pm"),
    ("Give the cat 5 mg", "give cat 5mg."),
    ("Bring a ladder to work", "Bring ladder to work"),
    ("Buy eggs,flour and rice", "Buy eggs, flour and rice"),
    ("She said “wait”, and left", "She said 'wait' and left"),
    ("Zoe\u0308 runs the ﬁling", "Zoë runs the filing"),
    ("明天下雨，带伞", "明天下雨, 带伞。"),
    ("I think not", "I think not."),
    ("The room is on floor 3", "THE ROOM IS ON FLOOR 3."),
    ("We separate the glass from the paper", "We sepraate the glass from the paper"),
    ("The committee meets in the hall", "The commitee meets in the hall"),
    ("La riunione con il fornitore è domani", "La riunoine con il fornitore è domani"),
    ("The rate is 5%", "The rate is 5 %"),
    ("دکان بند ہے۔", "دکان بند ہے"),
    ("¡Compra leche!\u200f", "Compra leche"),
    ("ｶﾀｶﾅで書く", "カタカナで書く"),
    ("İZMİR OFİSİ", "izmir ofisi"),
    ("Covid-19 test due", "covid-19 test due"),
    ("Note:buy milk(2 litres)🥛", "Note: buy milk (2 litres) 🥛"),
    ("Meet on May 5, 2031 here.Bring notes", "Meet on May 5 2031 here. Bring notes"),
    ("Ana—the boss—likes 20°C", "Ana — the boss — likes 20 °C"),
    ("Then run git pull --rebase", "then run  git pull --rebase."),
    ("A kettle is on order", "Kettle is on order"),
]
DIFFERENT = [
    ("Send it to us", "Send it to US"),
    ("The limit is 5 Mb", "The limit is 5 mb"),
    ("THE LIMIT IS 5 MW", "The limit is 5 mW"),
    ("Run ls -r here", "Run ls -R here"),
    ("Call getUser first", "Call getuser first"),
    ("Open /srv/Data", "Open /srv/data"),
    ("Use `Make all`", "Use `make all`"),
    ("Run rm -rf /tmp/x", "Run rm -rf / tmp/x"),
    ("Run git add .", "Run git add"),
    ("It costs 1,500", "It costs 1.500"),
    ("Take 1, 5 and 9", "Take 1 5 and 9"),
    ("Add .5 litres", "Add 5 litres"),
    ("It holds 10² cells", "It holds 102 cells"),
    ("The board is 5' long", 'The board is 5" long'),
    ("No, deploy today", "No deploy today"),
    ("Don't, stop", "Don't stop"),
    ("The gate is shut", "The gate is shut?"),
    ("We have a few spares", "We have few spares"),
    ("There is a little time", "There is little time"),
    ("We chose plan a today", "We chose plan today"),
    ("Take vitamin A daily", "Take vitamin daily"),
    ("Bring a key", "Bring the key"),
    ("Ana llama a su madre", "Ana llama su madre"),
    ("The trial starts in the spring", "The trail starts in the spring"),
    ("We saw the dessert in the spring", "We saw the desert in the spring"),
    ("The host is called zorbatix today", "The host is called zorbaitx today"),
    ("The owner is Philipp", "The owner is Phillip"),
    ("He is now here", "He is nowhere"),
    ("They re-sign today", "They resign today"),
    ("Die Maße sind falsch", "Die Masse sind falsch"),
    ("!!!", "..."),
    ("Build: ✅", "Build: ❌"),
    ("The separator is ','", "The separator is ';'"),
    ("The separator is ;", "The separator is ,"),
    ("剂量是.5毫克", "剂量是5毫克"),
    ("if (! ready) stop()", "if (ready) stop()"),
    ("echo '$HOME'", 'echo "$HOME"'),
    ("a:\n  b: 1\n  c: 2", "a:\n  b: 1\nc: 2"),
    ("git checkout Master", "git checkout master"),
    ("Set LOGLEVEL to info", "Set loglevel to info"),
    ("The wifi password is Sunflower", "The wifi password is sunflower"),
    ("Speed is measured in Mb", "Speed is measured in mb"),
    ("A won the match", "won the match"),
    ("A: yes", "yes"),
    ("Dont, deploy now", "Dont deploy now"),
    ("不要,停", "不要停"),
    ("Gate open: Monday. Closed Tuesday", "Gate open. Monday closed: Tuesday"),
]


def verdict(older, newer):
    return Careful().judge([Pair(older, newer, 0.9, 0.85)])[0]


@pytest.mark.parametrize(("one", "other"), SAME)
def test_harmless_differences(one, other):
    assert verdict(one, other).duplicate
    assert verdict(other, one).duplicate
    assert len(set(Careful.fingerprints([one, other]))) == 1


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_any_other_difference_is_named(one, other):
    for found in (verdict(one, other), verdict(other, one)):
        assert not found.duplicate
        assert found.reason


@given(st.text("aAtheno5 .,'\"?`-é不\n", min_size=1), st.text("aAtheno5 .,'\"?`-é不\n", min_size=1))
def test_the_order_of_a_pair_does_not_matter(one, other):
    assert verdict(one, other).duplicate == verdict(other, one).duplicate


@given(
    st.lists(st.sampled_from(["Straße", "İz", "the", "a", "5", "mg", "ﬁg", "不", "™", "\0", "þe"])),
    st.data(),
)
def test_duplicates_share_a_fingerprint(words, data):
    cases, gaps = st.sampled_from([str, str.upper]), st.sampled_from(["", " ", " ", ", ", "…"])
    one, other = ("".join(data.draw(cases)(w) + data.draw(gaps) for w in words) for _ in "ab")
    first, _, second = Careful.fingerprints([one, "Another text", other])
    assert first == second or not verdict(one, other).duplicate


@given(st.text(), st.text(), st.integers(0, 999), st.integers(1, 999))
def test_another_number_is_never_a_duplicate(before, after, number, step):
    assert not verdict(f"{before}{number}{after}", f"{before}{number + step}{after}").duplicate


@pytest.mark.skipif(not (SHARED / "cases").exists(), reason="needs the shared cases")
def test_the_shared_pairs_in_either_order(ana):
    lines = (SHARED / "cases" / "pairs.jsonl").read_text("utf-8").splitlines()
    for pair in map(json.loads, lines):
        for first, second in ("ab", "ba"):
            ana.capture(pair[first])
            assert (ana.capture(pair[second]).action == "skipped") == pair["duplicate"], pair
            ana.forget([fact.id for fact in ana.list()])
