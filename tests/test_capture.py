import stat
from concurrent.futures import ThreadPoolExecutor
from uuid import UUID

import pytest

import mwe_core
from mwe_core import Captured, Memory, Skipped
from support import KILN, assert_pages_agree, at_once, import_lines, page_of, regions, texts


def test_a_fact_is_a_row_and_a_region(ana):
    result = ana.capture("Buy milk", page="shopping.md", topics=["Food"], kind="Decision")
    (fact,) = ana.list()
    assert result == Captured(fact.id, fact)
    assert UUID(fact.id).version == 7
    assert (fact.wiki, fact.owner, fact.sender) == ("ana", "user:ana", "user:ana")
    assert (fact.kind, fact.topics, fact.valid_from) == ("decision", ("food",), fact.created)
    assert page_of(ana, "shopping.md").read_text() == f"{{{{f={fact.id}}}}}Buy milk{{{{/}}}}\n"
    assert page_of(ana, "_meta.md").exists()


@pytest.mark.sqlite_only
def test_the_home_is_private_and_made_by_the_first_write(ana, home):
    assert (ana.list(), ana.search("milk"), ana.log(), ana.status().counts["active"]) == (
        [], [], [], 0,
    )  # fmt: skip
    with pytest.raises(mwe_core.FactNotFound):
        ana.verify("abc")
    assert not home.exists()
    ana.capture("Buy milk")
    for path in (home, home / "mwe.db", page_of(ana)):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


def test_two_hundred_repeats_leave_one_fact(ana):
    first = ana.capture(KILN)
    before = page_of(ana).read_bytes()
    cases = (str.lower, str.upper, str.title, str.swapcase, str)
    for number in range(200):
        text = cases[number % 5](KILN).replace(" ", " " * (1 + number % 3))
        result = ana.capture(text + ("", ".", " .", "!")[number % 4])
        assert isinstance(result, Skipped)
        assert result.matched_fact_id == first.fact_id != result.fact_id
    assert texts(ana.list(all=True)) == [KILN]
    assert page_of(ana).read_bytes() == before


@pytest.mark.slow
def test_eight_processes_capture_one_sentence_once(ana):
    actions = at_once(f"print(memory.capture({KILN!r}).action)", 8)
    assert sorted(actions) == ["captured"] + ["skipped"] * 7
    assert len(regions(ana)) == 1


def test_threads_share_one_memory(ana):
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(ana.capture, [f"Item {number % 20}" for number in range(100)]))
    assert sum(isinstance(result, Captured) for result in results) == 20
    assert_pages_agree(ana)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("", "EmptyBody"),
        (" \n\t", "EmptyBody"),
        ("a {{ b", "BodyContainsMarker"),
        ("a }} b", "BodyContainsMarker"),
        pytest.param("é" * (128 * 1024 + 1), "LimitExceeded", id="long"),
        pytest.param("a" + "\u0301\u0316" * 501, "LimitExceeded", id="marks"),
        ("a\0b", "InvalidInput"),
        ("a\udcffb", "InvalidInput"),
    ],
)
def test_a_bad_text_is_refused_before_any_write(ana, home, text, error):
    with pytest.raises(getattr(mwe_core, error)):
        ana.capture(text)
    assert not home.exists()


@pytest.mark.parametrize(
    "options",
    [
        {"kind": "rumour"},
        {"valid_to": "soon"},
        {"valid_to": "01/02/2031"},
        {"valid_from": "2031-02-01", "valid_to": "2031-01-01"},
        {"allow": ["group:nobody"]},
        {"allow": ["stranger"]},
        {"allow": ["global"], "private": True},
        {"owner": "global"},
        {"threshold": 0},
        {"threshold": float("nan")},
        {"wiki": "../up"},
    ],
)
def test_a_bad_option_is_refused(ana, options):
    with pytest.raises(mwe_core.InvalidInput):
        ana.capture("Buy milk", **options)


@pytest.mark.parametrize(
    "text", ["} starts", "ends {", "}{", "{", "a\n\nb\n", "x y " * 65536], ids=len
)
def test_awkward_texts_round_trip(ana, text):
    first = ana.capture(text, page="inbox.md")
    ana.capture("After", page="inbox.md")
    assert ana.show(first.fact_id).fact.text == text
    assert ana.read("inbox.md").text == f"{text}\nAfter\n"
    ana.forget(first.fact_id)
    assert ana.read("inbox.md").text == "After\n"


def test_the_inbox_rolls_over_and_is_found_again(ana, home):
    import_lines(ana, [f"Note {number} " + "padding " * 20 for number in range(400)], dedup=False)
    pages = [name.page for name in ana.pages()]
    assert {"inbox.md", "inbox-2.md", "inbox-5.md"} <= set(pages)
    assert all(page_of(ana, page).stat().st_size < 17_000 for page in pages)
    with Memory.open(home) as later:
        assert later.capture("One more").fact.page == ana.list()[-2].page
    assert_pages_agree(ana)


def test_the_inbox_goes_round_a_page_of_another_case(ana):
    ana.capture("Mine", page="Inbox.md")
    assert ana.capture("Other").fact.page == "inbox-2.md"
