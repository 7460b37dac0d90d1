import random
from datetime import UTC, datetime, timedelta

import pytest

from mwe_careful.curator import Careful
from mwe_core import Memory, Skipped
from mwe_core.dedup.keys import fact_keys
from mwe_core.dedup.matcher import Matcher
from mwe_core.dedup.scope import FactRules
from mwe_core.dedup.sieve import BUCKET_DEPTH, Sieve
from mwe_core.seams import Verdict
from mwe_jaccard.metrics import GramJaccard
from support import KILN, import_lines, texts

LONG = "The archive job for the Porto depot runs at night and is allowed to keep files for 30 days"


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("Ana takes 5 mg of warfarin", "Ana takes 50 mg of warfarin", "5 -> 50"),
        ("Take 5mg", "Take 10mg", "5 -> 10"),
        ("The door is locked", "The door is not locked", "added not"),
        ("Ana likes tea", "Ana doesn't like tea", "likes -> doesn't like"),
        ("Keep two keys", "Keep six keys", "two -> six"),
        ("Ana has a car", "Ana doesn't have a car", "has -> doesn't have"),
        ("Ana hat ein Auto", "Ana hat kein Auto", "ein -> kein"),
        ("Ana works here", "Ana no longer works here", "added no longer"),
        ("肉を食べる", "肉を食べない", "る -> な い"),
        ("仓库开门", "仓库不开门", "added 不"),
        (LONG, LONG.replace("30", "90"), "30 -> 90"),
        (LONG, LONG.replace("is allowed", "is not allowed"), "added not"),
    ],
)
def test_a_correction_is_kept_and_names_the_older_fact(ana, old, new, reason):
    older = ana.capture(old)
    (near,) = ana.capture(new).similar
    assert (near.fact_id, near.reason, near.text) == (older.fact_id, reason, old)
    assert texts(ana.list()) == [old, new]
    assert ana.status().pairs_to_review == 1


def test_a_correction_finds_its_fact_among_many_of_one_template(ana):
    import_lines(ana, [f"Locker {number} code is {1000 + number}" for number in range(100)])
    assert ana.capture("Locker 3 code is 7777").similar[0].reason == "1003 -> 7777"


def test_a_value_that_changes_back_names_the_one_between(ana):
    for dose in (5, 50, 5):
        result = ana.capture(f"Ana takes {dose} mg")
    assert (result.action, result.similar[0].text) == ("skipped", "Ana takes 50 mg")


def test_the_threshold_curator_trusts_the_score(ana):
    ana.capture(LONG)
    assert ana.capture(LONG + " now", curator="threshold").action == "skipped"
    assert ana.capture(LONG + " now", curator="threshold", threshold=0.99).action == "captured"


def test_a_retired_or_ended_fact_does_not_block_its_return(ana):
    first = ana.capture(KILN)
    ana.supersede(first.fact_id, "The kiln is serviced on Mondays")
    second = ana.capture(KILN)
    ana.forget(second.fact_id)
    ended = ana.capture(KILN, valid_from="2020-01-01", valid_to="2020-02-01")
    assert [one.action for one in (second, ended, ana.capture(KILN))] == ["captured"] * 3


@pytest.mark.parametrize(
    ("first", "second", "action"),
    [
        ({"page": "a.md"}, {"page": "b.md"}, "skipped"),
        ({}, {"kind": "decision"}, "captured"),
        ({}, {"wiki": "team"}, "captured"),
        ({"wiki": "team"}, {"wiki": "team", "owner": "ana"}, "captured"),
        ({}, {"page": "rules.md"}, "captured"),
        ({"page": "rules.md"}, {"page": "rules.md"}, "skipped"),
        ({}, {"allow": ["ben"]}, "captured"),
        ({"allow": ["ben"]}, {}, "skipped"),
        ({"allow": ["global"]}, {"allow": ["ben"]}, "skipped"),
        ({"valid_to": "2998-01-01"}, {}, "captured"),
        ({"valid_to": "2998-01-01"}, {"valid_to": "2999-01-01"}, "captured"),
        ({"valid_to": "2999-01-01"}, {"valid_to": "2998-01-01"}, "captured"),
        ({}, {"valid_to": "2998-01-01"}, "captured"),
        ({"valid_to": "2998-01-01"}, {"valid_to": "1 January 2998"}, "skipped"),
        ({"valid_from": "2998-01-01"}, {}, "captured"),
        ({}, {"valid_from": "2998-01-01"}, "skipped"),
        ({}, {"valid_to": "2020-01-01"}, "captured"),
        ({"valid_to": "2020-01-01"}, {"valid_to": "2020-01-01"}, "skipped"),
        ({"valid_to": "2020-01-01"}, {"valid_to": "2020-01-02"}, "captured"),
        ({}, {"dedup": False}, "captured"),
    ],
)
def test_scope(ana, team, first, second, action):
    ana.capture(KILN, **first)
    assert ana.capture(KILN, **second).action == action


def test_a_group_gets_one_item_and_private_facts_stay_two(ana, ben, team):
    ana.capture("Buy milk", wiki=team)
    assert ben.capture("buy milk.", wiki=team).action == "skipped"
    ana.capture(KILN, wiki=team, private=True)
    own = ben.capture(KILN, wiki=team, private=True)
    assert (own.action, own.similar, own.fact.readers) == ("captured", (), {"user:ben"})


def test_a_repeat_is_found_under_a_crowd_from_its_template(ana):
    lines = [
        f"Locker {number} on the second floor was checked and is empty" for number in range(600)
    ]
    assert import_lines(ana, lines).captured == 600
    assert ana.capture(lines[0].upper()).matched_text == lines[0]
    assert len(ana.capture(lines[0].replace("0", "9999")).similar) == 3


def test_a_repeat_is_found_under_a_crowd_of_its_own_dead_copies(ana):
    kept = ana.capture(KILN)
    import_lines(ana, [KILN] * (2 * BUCKET_DEPTH), dedup=False)
    ana.forget([fact.id for fact in ana.list()[1:]])
    assert ana.capture(KILN).matched_fact_id == kept.fact_id


def families(seed, count=60):
    """Texts in small families, whose members are a few words apart."""
    generator = random.Random(seed)

    def word():
        return "".join(generator.choices("bcdfgklmprsvaeiou", k=6))

    lines = []
    for _ in range(count):
        words = [word() for _ in range(generator.randint(3, 25))]
        for _ in range(5):
            lines.append(" ".join(words))
            for _ in range(generator.randint(0, 2)):
                words[generator.randrange(len(words))] = word()
    generator.shuffle(lines)
    return lines


@pytest.mark.parametrize("threshold", [0.5, 0.85, 1.0])
@pytest.mark.parametrize("one_by_one", [True, False])
@pytest.mark.slow
def test_the_index_equals_a_scan_of_everything(ana, threshold, one_by_one):
    def grams(text):
        return {text[at : at + 6] for at in range(len(text) - 5)}

    lines, expected = families(seed=21), {}
    for line in lines:
        own = grams(line)
        if all(len(own & other) / len(own | other) < threshold for other in expected.values()):
            expected[line] = own
    options = {"curator": "threshold", "threshold": threshold}
    if one_by_one:
        for line in lines:
            ana.capture(line, **options)
    else:
        import_lines(ana, lines, **options)
    assert texts(ana.list()) == list(expected)
    assert 60 <= len(expected) < len(lines)


def test_a_fact_that_shares_a_bucket_by_chance_is_not_named(ana):
    import_lines(ana, [KILN, "Buy milk"])
    old, new = ana.list()
    matcher = Matcher(GramJaccard(), Careful(), 0.85, "jaccard6")
    keys = fact_keys([new], matcher.metric, None)
    filed = dict.fromkeys(keys[0].tolist(), (old,))
    assert Sieve(matcher, FactRules(new.created)).run([new], keys, filed, (), {}) == {}


def test_a_metric_without_keys_is_scanned(home):
    class SameStart:
        threshold = 1.0

        def score(self, a, b):
            return float(a[:3] == b[:3])

    with Memory.open(home, metric=SameStart(), curator="threshold") as memory:
        actions = [memory.capture(text).action for text in ("abc one", "xyz", "abc other")]
    assert actions == ["captured", "captured", "skipped"]


def test_a_slow_curator_holds_no_lock_and_misses_no_writer(ana, home):
    judged = []

    class Interrupted:
        def judge(self, pairs):
            if not judged:
                ana.capture("Keep 6 keys")  # It would wait for ever if a lock were held.
            judged.extend(pairs)
            return [Verdict(pair.older == pair.newer, "compared") for pair in pairs]

    ana.capture("Keep 5 keys")
    with Memory.open(home, curator=Interrupted()) as slow:
        assert isinstance(slow.capture("Keep 6 keys"), Skipped)
    assert [pair.older for pair in judged] == ["Keep 5 keys", "Keep 6 keys"]


def test_a_fact_that_ends_while_stored_stops_matching(ana, monkeypatch):
    soon = datetime.now(UTC) + timedelta(hours=1)
    ana.capture(KILN, valid_to=soon)
    monkeypatch.setattr("mwe_core.model.times.now", lambda: soon)
    assert ana.list() == []
    assert ana.capture(KILN).similar == ()


def test_the_scores_that_the_docs_quote():
    score = GramJaccard().score
    assert round(score("manca il latte", "Manca il latte."), 2) == 0.90
    assert round(score("manca il latte", "manca il pane"), 2) == 0.31
    assert score("buy milk", "Buy milk.") == 0.75
