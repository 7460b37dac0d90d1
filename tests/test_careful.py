"""The pairs here are model-labelled."""

import json
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mwe_careful.curator import Careful
from mwe_core.seams import Pair
from support import KILN, SHARED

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
    ("Ana lives in Lisbon", "ana lives in lisbon"),
    ("Ana lives in Lisbon", "Ana Lives In Lisbon"),
    ("Give the key to Ana", "give the key to ana."),
    ("The spare key is under the mat", "THE SPARE KEY IS UNDER THE MAT!"),
    ("Der Müll wird am Dienstag abgeholt", "der müll wird am dienstag abgeholt"),
    ("Call Dr. Lee on Monday", "Call Dr Lee on monday"),
    ("Ben and I agree", "Ben and i agree"),
    ("I agree", "I AGREE"),
    ("milk", "MILK"),
    ("The shop shut. We left", "The shop shut, we left"),
    ("The shop shut. Ben left early", "The shop shut Ben left early"),
    ("Is it shut? Ask Ben", "is it shut? ask Ben"),
    ("- Buy milk\n- Call Ben", "- buy milk\r\n- call Ben\n"),
    ("Note: Buy milk", "Note buy milk"),
    ("Deploy from branch main", "deploy from  branch main."),
    ("The password for the wifi is hunter2", "the password for the wifi is  hunter2"),
    ("The password is kept in the safe", "THE PASSWORD IS KEPT IN THE SAFE."),
    ("The password is rotated monthly", "The password is rotated monthly."),
    ("Quit vim with :q", "quit vim with :q."),
    ("Use ; as the delimiter", "use ; as the delimiter."),
    ("The rent is 900", "The rent is 900!"),
    ("Give the cat 5 mg", "Give the cat 5 mg!"),
    ("Achète du lait !", "Achète du lait"),
    ("Buy eggs, flour, and rice", "Buy eggs, flour and rice"),
    ("Buy eggs, flour, rice", "Buy eggs; flour; rice"),
    ("Buy eggs , and flour", "Buy eggs and flour"),
    ("Buy eggs , flour", "Buy eggs, flour"),
    ("eggs\nflour\nrice", "eggs, flour, rice"),
    ("After lunch, call Ben", "After lunch call Ben"),
    ("When the kiln is cold, unload the shelves", "When the kiln is cold unload the shelves"),
    ("However, Ben likes tea", "However Ben likes tea"),
    ("Buy milk, please", "Buy milk please"),
    ("Ich denke, dass die Tür zu ist", "Ich denke dass die Tür zu ist"),
    ('She said "wait."', "She said 'wait'."),
    ("Meet in 'room 5' at Ben's", "Meet in “room 5” at Ben’s"),
    ("The students' room is shut", "The students’ room is shut"),
    ("The kiln is\n  serviced on Fridays", "The kiln is\nserviced on Fridays"),
    ("- Order clay\n  - blue", "- Order clay  \n\n  - blue."),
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
    # Case, of neither a sentence's first letter nor the whole text.
    ("Deploy from branch Main", "Deploy from branch main"),
    ("deploy from Main", "deploy from main"),
    ("We hired a Polish teacher", "We hired a polish teacher"),
    ("THE HOST IS Heron", "THE HOST IS HERON"),
    ("Wifi: Sommer", "Wifi: sommer"),
    ("分支是Main", "分支是main"),
    ("分支是MAIN", "分支是main"),
    ("We chose plan A", "We chose plan a"),
    ("Loop over I", "Loop over i"),
    # Case in a value, though the whole text or a first letter changed.
    ("The password for the wifi is Sommer", "The password for the wifi is sommer"),
    ("The password for the wifi is Sommer", "the password for the wifi is sommer"),
    ("The password for the wifi is sommer", "THE PASSWORD FOR THE WIFI IS SOMMER"),
    ("Das Passwort ist Sommer", "das passwort ist sommer"),
    ("Sommer is the wifi password", "sommer is the wifi password"),
    ("Deploy from branch Main", "deploy from branch main"),
    ("Set the branch to Main", "set the branch to main"),
    ("The genotype is Aa", "The genotype is aa"),
    ("The genotype is aa", "THE GENOTYPE IS AA"),
    ("The sample holds Co", "the sample holds co"),
    ("The blood group is A", "the blood group is a"),
    ('Reply with "Yes" to confirm', 'reply with "yes" to confirm'),
    ("X = 1", "x = 1"),
    # A mark that is a value, or may be part of one.
    ("The password for the wifi is hunter2", "The password for the wifi is hunter2!"),
    ("The password for the wifi is hunter2", "The password for the wifi is hunter2."),
    ("The password is sommer for guests", "The password is sommer! for guests"),
    ("The passphrase is red, horse, and gate", "The passphrase is red, horse and gate"),
    ("Log in with hunter2 on the laptop", "Log in with hunter2! on the laptop"),
    ("Log in with hunter2!", "Log in with hunter2!!"),
    ("The door code is 1234", "The door code is 1234!"),
    ("The wifi key is sommer", "The wifi key is sommer!"),
    ("Split it on , and trim", "Split it on and trim"),
    ("The login is anab", "The login is anab!"),
    ("Quit vim with :q", "Quit vim with :q!"),
    ("Quit vim with wq", "Quit vim with wq!"),
    ("Call user.save", "Call user.save!"),
    ("Copy it to backup1:", "Copy it to backup1"),
    ("Use ; as the delimiter", "Use , as the delimiter"),
    ("Split on : first", "Split on first"),
    ("End each line with .", "End each line with !"),
    ("Mark urgent tasks with !", "Mark urgent tasks with"),
    ("Decimal mark: .", "Decimal mark: ,"),
    ("! starts a comment", "; starts a comment"),
    ("Run ruff check .", "Run ruff check"),
    ("Write it as host:port", "Write it as host,port"),
    ("Quote strings with '", 'Quote strings with "'),
    ("Open quotes with «", "Open quotes with »"),
    ("Use ' for names and ' for text", 'Use " for names and " for text'),
    ("Write 'x', never \"x\"", "Write \"x\", never 'x'"),
    ("Call print('a')", 'Call print("a")'),
    ('Reply with "yes!"', 'Reply with "yes"'),
    ('Join them with ", "', 'Join them with ","'),
    ('Indent with "  "', 'Indent with " "'),
    ('The film is "the room"', 'The film is "room"'),
    ("The name of the column is adress", "The name of the column is address"),
    # A pause that splits an item.
    ("Buy chocolate, milk", "Buy chocolate milk"),
    ("Buy chocolate, milk and eggs", "Buy chocolate milk and eggs"),
    ("Buy chocolate; milk and eggs", "Buy chocolate milk and eggs"),
    ("Buy chocolate, the milk", "Buy chocolate milk"),
    ("After lunch buy orange, juice and tea", "After lunch buy orange juice and tea"),
    ("Invite Mary, Ann and Tom", "Invite Mary Ann and Tom"),
    ("Let's eat, Grandma", "Let's eat Grandma"),
    ("Pay the staff, who were late", "Pay the staff who were late"),
    ("买巧克力、牛奶", "买巧克力牛奶"),
    ("eggs\nchocolate\nmilk", "eggs\nchocolate milk"),
    # Indentation, and the lines of code.
    (
        "for x in xs:  # each\n    total += x\n    print(total)",
        "for x in xs:  # each\n    total += x\nprint(total)",
    ),
    ("while busy\n  wait\n  report", "while busy\n  wait\nreport"),
    ("- Fruit\n  - apples\n  - pears", "- Fruit\n  - apples\n- pears"),
    ("build: main\n\tmake all", "build: main\n    make all"),
    ("rm old\nnew", "rm old new"),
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


def test_a_sentence_repeats_itself_in_any_case_spacing_and_final_stop():
    cases = str, str.lower, str.upper, str.title, str.capitalize, str.swapcase
    spellings = [
        space.join(case(KILN).split()) + stop
        for case, space, stop in product(cases, (" ", "\t ", "\n", " \n "), ("", ".", "!", " ."))
    ]
    pairs = [Pair(*two, 0.9, 0.85) for two in combinations(spellings, 2)]
    verdicts = zip(pairs, Careful().judge(pairs), strict=True)
    assert [pair for pair, found in verdicts if not found.duplicate] == []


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
