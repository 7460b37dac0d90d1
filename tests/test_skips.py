"""A skip, or a merge, loses nothing that the call said."""

from datetime import timedelta

import pytest

from mwe_core import InvalidInput
from mwe_core.model import times
from support import KILN, import_lines, texts


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("I am allergic to peanuts", 2),
        ("My desk is by the window", 2),
        ("The red mug is MY mug", 2),
        ("Call me on Fridays", 2),
        ("Ich bin allergisch gegen Nüsse", 2),
        ("Soy alérgico a los cacahuetes", 2),
        ("我对花生过敏", 2),
        ("We need more clay", 1),
        ("Buy soy milk", 1),
        ("Run sed with -i, i.e. in place", 1),
        ("The servers are in the EU", 1),
    ],
)
def test_two_peoples_i_is_two_facts(ana, ben, team, text, count):
    for memory in (ana, ben, ana, ben):
        memory.capture(text, wiki=team)
        memory.ingest(text, wiki=team)
        import_lines(memory, [text], wiki=team)
    ana.upkeep(consolidate=True)
    assert (len(ana.list()), ana.review()) == (count, [])


@pytest.mark.parametrize(
    ("text", "day", "count"),
    [
        ("The plumber comes tomorrow", "2026-03-02T18:00", 1),
        ("The plumber comes tomorrow", "2026-03-03", 2),
        ("Der Klempner kommt morgen", "2026-03-03", 2),
        ("The rent is due in 3 days", "2026-03-03", 2),
        ("The audit is next week", "2026-03-04", 1),
        ("The audit is next week", "2026-03-09", 2),
        ("Dentist TODAY/tomorrow", "2026-03-03", 2),
        ("The exam is in twelve days", "2026-03-03", 2),
        ("The lease ends next March", "2027-06-15", 2),
        ("Payroll runs on the last Friday of each month", "2026-06-15", 1),
        ("Ana trinkt jeden Morgen Kaffee", "2026-06-15", 1),
        (KILN, "2026-06-15", 1),
    ],
)
def test_tomorrow_on_another_day_is_another_fact(ana, text, day, count):
    for when in ("2026-03-02", day):
        ana.capture(text, valid_from=when)
    ana.consolidate()
    assert len(ana.list()) == count


def test_a_repeats_topics_go_to_its_match(ana, mwe):
    first = ana.capture(KILN, topics=["studio"], page="kiln.md").fact_id
    skip = ana.capture(KILN, topics=["budget", "studio"], page="other.md")
    assert (skip.matched_page, skip.added_topics) == ("kiln.md", ("budget",))
    assert "ana/kiln.md, now also under fire" in mwe("capture", KILN, "--topic", "fire").out
    ana.ingest(KILN, topics=["later"])
    ana.upkeep()
    assert [(one.id, one.topics) for one in ana.list(topic="later")] == [
        (first, ("studio", "budget", "fire", "later"))
    ]


def test_topics_are_kept_within_one_batch(ana, tmp_path):
    (tmp_path / "a.csv").write_text("text,topics\nOrder clay,a\nOrder clay,b\n")
    ana.import_file(tmp_path / "a.csv")
    for topic in "cd":
        ana.ingest("Order tea", topics=[topic])
    ana.upkeep()
    assert [fact.topics for fact in ana.list()] == [("a", "b"), ("c", "d")]


def test_a_merge_keeps_topics_and_an_undo_takes_them_back(ana):
    a, b = (ana.capture(KILN, topics=[topic], dedup=False).fact_id for topic in "ab")
    ana.consolidate()
    assert [sorted(fact.topics) for fact in ana.list()] == [["a", "b"]]
    ana.undo("last")
    assert [fact.topics for fact in ana.list()] == [("a",), ("b",)]
    ana.resolve(a, b, "merge")
    assert [sorted(fact.topics) for fact in ana.list()] == [["a", "b"]]


def test_a_private_repeats_topics_stay_private(ana, ben):
    ana.share_wiki("ana", ["user:ben"])
    ana.capture(KILN)
    ana.capture(KILN, private=True, topics=["surprise"])
    assert (len(ana.list(topic="surprise")), ben.list(topic="surprise")) == (1, [])


def test_a_clock_that_is_ahead_doubles_and_hides_nothing(ana, monkeypatch):
    ahead = times.now() + timedelta(minutes=5)
    with monkeypatch.context() as patch:
        patch.setattr(times, "now", lambda: ahead)
        ana.capture("Answer in Italian", page="rules.md")
    assert ana.capture("Answer in Italian", page="rules.md").action == "skipped"
    assert texts(ana.rules()) == ["Answer in Italian"]


@pytest.mark.parametrize("spelt", [lambda day: day, str, lambda day: f"{day:%d %B %Y}"])
def test_a_bare_date_includes_its_whole_day(ana, spelt):
    today = times.now().date()
    ana.capture("Pool open", valid_from=spelt(today), valid_to=spelt(today))
    ana.capture(KILN)
    assert texts(ana.list()) == texts(ana.list(as_of=spelt(today))) == ["Pool open", KILN]
    assert texts(ana.list(as_of=today + timedelta(days=1))) == [KILN]


@pytest.mark.sqlite_only
@pytest.mark.parametrize("wrong", [["a"], [["a"]], 5, b"a", {"a": 1}])
def test_a_value_of_the_wrong_type_is_named(ana, wrong):
    fact_id = ana.capture(KILN).fact_id
    for call in (
        lambda: ana.search("kiln", topic=wrong),
        lambda: ana.search(wrong),
        lambda: ana.list(kind=wrong),
        lambda: ana.list(wiki=wrong),
        lambda: ana.list(limit=[wrong]),
        lambda: ana.capture(wrong),
        lambda: ana.capture("Tea", topics=[wrong]),
        lambda: ana.capture("Tea", allow=[wrong]),
        lambda: ana.capture("Tea", page=wrong),
        lambda: ana.capture("Tea", valid_to=wrong),
        lambda: ana.show(wrong),
        lambda: ana.move(fact_id, wrong),
        lambda: ana.forget(fact_id, reason=wrong),
        lambda: ana.as_user(wrong),
    ):
        with pytest.raises(InvalidInput):
            call()


@pytest.mark.parametrize("correct", ["edit", "supersede"])
def test_an_undo_does_not_bring_back_what_was_corrected_since(ana, correct):
    for _ in range(2):
        ana.capture("The rent is 900", dedup=False)
    getattr(ana, correct)(ana.consolidate().superseded[0].survivor, "The rent is 950")
    assert (len(ana.undo("last").left_alone), texts(ana.list())) == (1, ["The rent is 950"])


def test_a_purge_takes_back_a_skips_topics_and_names_a_page_that_quotes_it(ana):
    fact_id = ana.capture("Ben has diabetes", page="ben-has-diabetes.md").fact_id
    ana.forget(ana.capture("Ben has diabetes", topics=["zebra"]).fact_id, purge=True)
    assert ana.list()[0].topics == ()
    assert "ben-has-diabetes.md" in " ".join(ana.forget(fact_id, purge=True).unreached)
