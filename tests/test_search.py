import pytest

from mwe_core import InvalidInput, LimitExceeded
from support import import_lines, texts

FACTS = [
    "下周三在仓库盘点库存",
    "明日は東京の倉庫で棚卸しをします",
    "Café Müller opens at nine",
    "The tools are written in C++",
    "Ana bought two running shoes",
    "Склад закрыт",
    "To be or not to be",
    "Build status: 🔥",
    "Søren keeps the keys",
]


@pytest.mark.parametrize("later_facts", [0, 70])
def test_words_are_found_in_any_form(ana, later_facts):
    import_lines(ana, FACTS + [f"Filler {number}" for number in range(later_facts)])
    for query, index in {
        "盘点": 0, "库": 0, "倉庫": 1, "cafe muller": 2, 'C++ "a" OR (b*': 3, "runs shoe": 4,
        "buy": 4, "СКЛАД": 5, "to be": 6, "🔥": 7, "soren": 8,
    }.items():  # fmt: skip
        assert texts(ana.search(query))[:1] == [FACTS[index]], query
    for query in ("", "*", '"', "NEAR(", "terms:", "\0", "\udcff", "'; DROP TABLE facts; --"):
        assert ana.search(query) == []


def test_changes_reach_the_word_index_wherever_the_fact_stands(ana):
    import_lines(ana, [f"Crate {number} holds clay" for number in range(70)])
    facts = ana.list()
    for fact in facts[::3]:
        ana.edit(fact.id, fact.text.replace("clay", "sand"))
    ana.forget([fact.id for fact in facts[1::3]])
    assert [len(ana.search(word, 100)) for word in ("sand", "clay", "crate")] == [24, 23, 47]


def test_rare_words_more_words_and_short_facts_rank_higher(ana):
    import_lines(ana, [f"Milk delivery number {number}" for number in range(20)])
    import_lines(ana, ["Oat flakes", "Buy oat milk", "Oat bars are kept on the top shelf at home"])
    hits = ana.search("oat milk", limit=4)
    assert texts(hits)[:2] == ["Buy oat milk", "Oat flakes"]
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert len(hits) == 4


def test_readers_are_filtered_before_the_limit(ana, ben):
    ana.capture("A long remark that mentions clay only in passing", allow=["user:ben"])
    import_lines(ana, [f"Clay {number}" for number in range(100)])
    assert len(ben.search("clay", limit=1)) == 1


def test_filters(ana, team):
    ana.capture("Clay one", topics=["100%", "kiln"])
    ana.capture("Clay decided", kind="decision", topics=["kilns"])
    ana.capture("Clay shared", wiki=team)
    for where, expected in (
        ({"topic": "Kiln"}, ["Clay one"]),
        ({"topic": "1%"}, []),
        ({"kind": "decision"}, ["Clay decided"]),
        ({"wiki": team}, ["Clay shared"]),
    ):
        assert texts(ana.search("clay", **where)) == texts(ana.list(**where)) == expected


def test_as_of_shows_what_was_valid_but_never_the_forgotten(ana):
    old = ana.capture("Rent is 500", valid_from="2020-01-01").fact_id
    ana.capture("Rent was waived", valid_from="2021-01-01", valid_to="2021-02-01")
    ana.forget(ana.capture("Rent is secret", valid_from="2020-01-01").fact_id)
    new = ana.supersede(old, "Rent is 600").fact
    for when, expected in {
        "2019-01-01": [],
        "15 January 2021": ["Rent is 500", "Rent was waived"],
        "2021-02-01": ["Rent is 500", "Rent was waived"],
        "2021-02-02T00:00": ["Rent is 500"],
        new.valid_from: ["Rent is 600"],
        None: ["Rent is 600"],
    }.items():
        assert sorted(texts(ana.search("rent", as_of=when))) == expected
        assert texts(ana.list(as_of=when)) == expected


def test_limits(ana):
    with pytest.raises(LimitExceeded):
        ana.search(" ".join(f"w{number}" for number in range(1001)))
    with pytest.raises(InvalidInput):
        ana.search("clay", limit=0)


def test_every_occurrence_of_a_word_counts_wherever_it_stands(ana):
    texts = ["clay clay clay clay", "clay clay mud clay", "clay mud clay mud", "mud mud mud clay"]
    for text in texts:
        ana.capture(text, dedup=False)
    assert [hit.fact.text for hit in ana.search("clay")] == texts
