"""Consolidation, undo and review in the store."""

import io
import json
import random
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from itertools import count
from string import ascii_lowercase

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mwe_careful.curator import Careful
from mwe_core import AccessDenied, InvalidInput, Memory, WikiError
from mwe_core.dedup.candidates import thin_out
from mwe_core.dedup.keys import scoped_keys
from mwe_core.dedup.matcher import Matcher
from mwe_core.seams import Verdict
from mwe_jaccard.metrics import GramJaccard
from support import KILN, assert_pages_agree, at_once, import_lines, merges, start, texts

WIKI_NUMBERS = count()


def plant(memory, *rows, **options):
    """Facts as if captured apart. Returns their ids."""
    before = {fact.id for fact in memory.list(all=True)}
    lines = "\n".join(json.dumps({"text": KILN} | row) for row in rows)
    assert not memory.import_file(io.StringIO(lines), dedup=False, **options).refused
    return [fact.id for fact in memory.list(all=True) if fact.id not in before]


def test_duplicates_yield_and_a_second_run_changes_nothing(ana):
    old, new, _ = plant(
        ana,
        {"created": "2020-01-01"},
        {"created": "2021-01-01", "text": KILN + "."},
        {"text": "Other"},
    )
    before = ana.list(all=True), ana.log()
    dry = ana.consolidate(dry_run=True)
    assert (dry.run_id, (ana.list(all=True), ana.log())) == (None, before)
    result = ana.consolidate()
    assert merges(result) == merges(dry) == [(old, new)]
    assert (result.superseded[0].reason, ana.show(old).fact.decay_reason) == ("newer", "duplicate")
    assert_pages_agree(ana)
    after = ana.log()
    assert (ana.consolidate().run_id, ana.log()) == (None, after)
    assert [fact.id for fact in ana.list(as_of="2020-06-01")] == [old]
    assert [hit.fact.id for hit in ana.search("kiln", as_of="2022-01-01")] == [new]


def test_chance_meetings_in_the_buckets_are_not_scored():
    chance = random.Random(1)
    lines = []
    for _ in range(50):
        head, end, other = ("".join(chance.choices(ascii_lowercase, k=k)) for k in (60, 15, 15))
        lines += [head + end, head + other, f"{head}{end}s"]
    metric = GramJaccard()
    keys = scoped_keys(lines, [()] * len(lines), metric, metric.key_scheme())
    before = keys.copy()
    thin_out(lines, keys, Matcher(metric, Careful(), 0.9, "jaccard6"))
    assert (before[0::3] == before[1::3]).any()
    assert not (keys[0::3] == keys[1::3]).any()
    assert ((keys[0::3] == keys[2::3]) == (before[0::3] == before[2::3])).all()


def test_facts_are_read_in_batches(ana, monkeypatch):
    monkeypatch.setattr("mwe_core.operations.upkeep.batches._AT_ONCE", 2)
    plant(ana, *[{}] * 5)
    assert len(ana.consolidate().superseded) == 4


@pytest.mark.parametrize(("kind", "winner"), [("memory", 0), ("decision", 1)])
def test_a_verified_memory_beats_a_newer_one(ana, kind, winner):
    ids = plant(ana, {"created": "2020-01-01"}, {"created": "2021-01-01"}, kind=kind)
    ana.verify(ids[0])
    assert ana.consolidate().superseded[0].survivor == ids[winner]


def test_within_one_day_the_smallest_id_wins(ana):
    ids = plant(ana, {"created": "2020-01-01T01:00"}, {"created": "2020-01-01T23:00"})
    assert merges(ana.consolidate()) == [(max(ids), min(ids))]


def test_a_curator_may_choose_the_survivor(ana, home):
    class Oldest:
        def judge(self, pairs):
            return [Verdict(True, "close") for _ in pairs]

        def precedence(self, standing):
            return standing.created

    old, new = plant(ana, {"created": "2020-01-01"}, {"created": "2021-01-01"})
    with Memory.open(home, curator=Oldest()) as memory:
        assert merges(memory.consolidate()) == [(new, old)]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"kind": "work-state"}, {"kind": "work-state"}),
        ({}, {"kind": "decision"}),
        ({}, {"page": "rules.md"}),
        ({}, {"allow": ["user:ben"]}),
        ({}, {"valid_to": "2999-01-01"}),
        ({}, {"text": "The kiln is not serviced on Fridays"}),
    ],
)
def test_what_is_never_merged(ana, one, other):
    plant(ana, one, other)
    assert merges(ana.consolidate()) == []


def test_only_facts_that_the_actor_may_change(ana, ben, team):
    plant(ana, {}, {}, allow=["ben"])
    plant(ana, {}, wiki=team)
    plant(ben, {}, wiki=team)
    result = ben.consolidate()
    assert (len(result.superseded), result.passed_over) == (1, {"not yours to change": 2})
    assert ana.runs() == []


def test_the_classic_word_set_pass(ana):
    plant(ana, {"text": "milk and eggs"}, {"text": "eggs and milk"})
    assert merges(ana.consolidate()) == []
    assert len(ana.consolidate(metric="token-jaccard", curator="threshold").superseded) == 1


def test_undo_leaves_what_has_changed_and_its_pairs_stay_apart(ana):
    _, forgotten, *rest = plant(ana, {}, {}, {}, {})
    run = ana.consolidate().run_id
    ana.forget(forgotten)
    undone = ana.undo(run[-8:])
    assert (list(undone.restored), undone.left_alone[0].name) == (rest, forgotten)
    again = ana.consolidate()
    assert (again.superseded, again.review) == ((), ())
    assert_pages_agree(ana)
    with pytest.raises(InvalidInput):
        ana.undo("unknown")


@pytest.mark.slow
def test_a_held_lock_gives_skipped_and_a_dead_holder_does_not(ana, mwe):
    plant(ana, {}, {})
    holder = start("with memory._engine.sole_pass(): print(flush=True); input()")
    holder.stdout.readline()
    run = mwe("consolidate", "--json")
    assert (run.code, run.json["superseded"], "lock" in run.json["skipped"]) == (0, [], True)
    with pytest.raises(WikiError):
        ana.resolve(*(fact.id for fact in ana.list()), "merge")
    holder.kill()
    holder.wait()
    assert len(ana.consolidate().superseded) == 1


@pytest.mark.parametrize(("then", "left"), [("consolidate", 1), ("undo", 3)])
def test_a_killed_run_can_be_finished_or_undone(ana, then, left):
    plant(ana, {}, {}, {})
    assert start("os.replace = lambda *a: os._exit(9); memory.consolidate()").wait() == 9
    ana.consolidate() if then == "consolidate" else ana.undo("last")
    assert len(ana.list()) == left
    assert_pages_agree(ana)


@pytest.mark.slow
def test_four_writers_beside_a_reader_and_a_consolidation(ana):
    ana.link("log.md", "start")
    code = """
for item in range(50):
    if sys.argv[1] == "4":
        assert "[redacted]" not in memory.read("log.md").text
    elif sys.argv[1] == "5":
        memory.consolidate()
    else:
        memory.capture(f"Writer {sys.argv[1]} noted item {item}", page="log.md")
"""
    at_once(code, 6)
    assert len(ana.list()) == 200
    assert_pages_agree(ana)


@pytest.mark.parametrize(
    "template", [KILN, "Locker {} on the second floor was checked and is empty"]
)
def test_a_crowd_is_not_compared_pair_by_pair(ana, monkeypatch, template):
    from mwe_jaccard.metrics import Jaccard

    import_lines(ana, map(template.format, range(1500)), dedup=False)
    scored, score = count(), Jaccard.score
    monkeypatch.setattr(Jaccard, "score", lambda *a: (next(scored), score(*a))[1])
    result = ana.consolidate(dry_run=True)
    assert len(result.superseded) == (1499 if template == KILN else 0)
    assert next(scored) < 1500 * 100
    assert len(result.review) <= 1500 * 3


ROWS = st.fixed_dictionaries(
    {
        "text": st.sampled_from([KILN, KILN.upper(), KILN + " now", "Keep 5 keys", "keep 6 keys"]),
        "created": st.sampled_from(["2020-01-01", "2021-01-01"]),
        "allow": st.sampled_from([["ana"], ["ben"], ["team"], ["global"], ["user:cy"]]),
    }
)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from(["ana", "ben"]), ROWS), min_size=2, max_size=8))
def test_no_reader_loses_or_gains_a_fact_and_undo_restores_the_start(ana, team, rows):
    def seen():
        readers = map(ana.as_user, ("ana", "ben", "cy", "di"))
        return [{fact.text.lower() for fact in one.list(wiki=wiki)} for one in readers]

    wiki = ana.create_wiki(f"w{next(WIKI_NUMBERS)}", ["ben"]).name
    for sender, row in rows:
        plant(ana.as_user(sender), row, wiki=wiki)
    start_facts, start_seen = ana.list(wiki=wiki), seen()
    run = ana.consolidate(wiki=wiki).run_id
    assert seen() == start_seen
    assert ana.consolidate(wiki=wiki).run_id is None
    if run:
        ana.undo(run)
    assert ana.list(wiki=wiki) == start_facts


@pytest.mark.parametrize(
    ("decision", "left"),
    [
        ("keep-both", ["Keep 5 keys", "Keep 6 keys"]),
        ("supersede", ["Keep 6 keys"]),
        ("merge", ["Keep 5 keys"]),
    ],
)
def test_a_decision_is_carried_out_and_remembered(ana, decision, left):
    ana.capture("Keep 5 keys")
    ana.capture("Keep 6 keys")
    assert [pair.reason for pair in ana.consolidate().review] == ["5 -> 6"]
    (pair,) = ana.review()
    assert (pair.a_text, pair.reason) == ("Keep 5 keys", "5 -> 6")
    ana.resolve(pair.a, pair.b, decision)
    again = ana.consolidate(curator="threshold", threshold=0.1)
    assert (texts(ana.list()), ana.review(), again.review, again.superseded) == (left, [], (), ())


def test_a_merge_keeps_the_wider_audience_or_is_refused(ana):
    narrow, wide, other = plant(ana, {}, {"allow": ["user:ben"]}, {"allow": ["user:cy"]})
    assert ana.resolve(narrow, wide, "merge").kept == (wide,)
    with pytest.raises(InvalidInput, match="readers"):
        ana.resolve(wide, other, "merge")


def test_a_pair_shows_only_to_readers_of_both_as_they_were(ana, ben):
    old = ana.capture("The code is 1234", allow=["user:ben"]).fact_id
    new = ana.capture("The code is 5678").fact_id
    assert (len(ana.review()), ben.review()) == (1, [])
    ana.edit(new, "The code has changed")
    ana.share(new, ["user:ben"])
    assert ben.review() == []
    with pytest.raises(AccessDenied):
        ben.resolve(old, new, "keep-both")


def test_review_at_a_prompt(ana, mwe, monkeypatch):
    for text in ("Keep 5 keys", "Keep 6 keys", "Bring 2 pots", "Bring 3 pots"):
        ana.capture(text)
    assert "Keep [5] keys" in mwe("review").out
    monkeypatch.setattr("mwe_core.cli.tend.on_terminal", lambda: True)
    assert "Settled 2 pairs" in mwe("review", stdin=b"o\nn\n").out
    assert texts(ana.list()) == ["Keep 6 keys", "Bring 2 pots"]


def test_a_decision_waits_for_a_pass_that_is_soon_over(ana, open_store):
    a, b = (ana.capture(f"The kiln takes {count} hours").fact_id for count in (2, 3))
    with closing(open_store()) as store, ThreadPoolExecutor(1) as pool:
        with store.sole_pass():
            decided = pool.submit(ana.resolve, a, b, "keep-both")
            assert not wait([decided], 0.2).done
        assert decided.result().kept == (a, b)
