import pytest
from hypothesis import given
from hypothesis import strategies as st

from mwe_core import InvalidInput, PageCaseConflict, PageName, UnsafePagePath, WikiError
from mwe_core.home import editing, markers
from mwe_core.home.rendered import RenderRecord
from mwe_core.model.facts import new_id
from support import KILN, page_of


def assert_offsets_right(memory, page):
    data = page_of(memory, page).read_bytes()
    for fact in memory.list():
        details = memory.show(fact.id)
        region = data[details.start : details.end].decode().replace("\r\n", "\n")
        assert region == f"{{{{f={fact.id}}}}}{fact.text}{{{{/}}}}"


def test_a_windows_page_keeps_every_byte(ana):
    old = "\ufeff---\r\ntitle: Café # mine\r\n---\r\n\r\nNo final newline".encode()
    path = page_of(ana, "notes.md")
    path.parent.mkdir(parents=True)
    path.write_bytes(old)
    path.chmod(0o640)
    first = ana.capture("Één\ntwee", page="notes.md")
    ana.capture(KILN, page="notes.md")
    data = path.read_bytes()
    assert data.startswith(old + b"\r\n{{f=")
    assert data.count(b"\n") == data.count(b"\r\n")
    assert path.stat().st_mode & 0o777 == 0o640
    assert_offsets_right(ana, "notes.md")
    ana.edit(first.fact_id, "A much longer text")
    assert_offsets_right(ana, "notes.md")
    ana.forget(first.fact_id)
    assert_offsets_right(ana, "notes.md")
    ana.forget(ana.list()[0].id)
    assert path.read_bytes() == old + b"\r\n"


@pytest.mark.parametrize(
    "page",
    [
        "../x.md",
        "/x.md",
        "a//b.md",
        "a\\b.md",
        ".x.md",
        "_meta.md",
        "x.MD",
        "x",
        "",
        "a b.md",
        "é.md",
        "CON.md",
        "com1/x.md",
        "a./x.md",
        "a.md/b.md",
        "x.md\n",
    ],
)
def test_unsafe_paths_are_refused(ana, page):
    with pytest.raises(UnsafePagePath):
        ana.capture(KILN, page=page)


def test_a_link_may_not_lead_out_of_the_wiki(ana, tmp_path):
    ana.capture("First", page="real/a.md")
    (tmp_path / "outside").mkdir()
    page_of(ana, "out").symlink_to(tmp_path / "outside")
    page_of(ana, "dangling.md").symlink_to(tmp_path / "outside" / "x.md")
    page_of(ana, "alias").symlink_to("real")
    for page in ("out/x.md", "dangling.md"):
        with pytest.raises(UnsafePagePath):
            ana.capture(KILN, page=page)
        with pytest.raises(UnsafePagePath):
            ana.read(page)
    assert ana.capture(KILN, page="alias/a.md").fact.page == "real/a.md"


@pytest.mark.parametrize(
    ("page", "existing"),
    [("plans/Q3.md", "Plans/q3.md"), ("Plans/Q3.md", "Plans/q3.md"), ("Rules.md", "rules.md")],
)
def test_another_case_is_refused_by_naming_the_spelling(ana, page, existing):
    ana.capture("First", page="Plans/q3.md")
    with pytest.raises(PageCaseConflict, match=existing):
        ana.capture(KILN, page=page)


def test_a_page_that_exists_as_spelt_skips_the_case_check(ana):
    ana.capture("First", page="q3.md")
    page_of(ana, "Q3.md").touch()
    assert ana.capture(KILN, page="Q3.md").fact.page == "Q3.md"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1234{{/}}", "1234"),
        ("1234{{/}}", "1234{{/}"),
        ("}}The code", "}The code"),
        ("The code", "{{f=x}}The code"),
        ("The code", "{{/}}The code"),
    ],
)
def test_a_broken_marker_hides_its_surroundings(ana, ben, old, new):
    ana.share_wiki("ana", ["user:ben"])
    ana.capture("Before")
    ana.capture("The code is 1234", private=True)
    ana.capture("After")
    page_of(ana).write_text(page_of(ana).read_text().replace(old, new))
    text = ben.read("inbox.md", wiki="ana").text
    assert text.replace("[redacted]", "") == "Before\n\nAfter\n"


@pytest.mark.parametrize("then", [("show",), ("edit", "Gone"), ("forget",), ("move", "other.md")])
def test_a_text_whose_markers_were_deleted_is_hidden(ana, ben, then):
    ana.share_wiki("ana", ["user:ben"])
    fact = ana.capture("The code is 1234", private=True).fact
    page_of(ana).write_text("# Notes\n- the code\nis 1234\n")
    getattr(ana, then[0])(fact.id, *then[1:])
    assert ben.read("inbox.md", wiki="ana").text.startswith("# Notes\n- [redacted]\n")


def test_a_link_cannot_test_a_guess_at_a_hidden_text(ana, ben, team):
    ana.capture("flu", wiki=team, private=True)
    page_of(ana, wiki=team).unlink()
    ben.link("inbox.md", "flu", wiki=team)
    assert ben.read("inbox.md", wiki=team).text == "[[flu]]\n"


def test_a_region_shows_its_row_and_an_unknown_one_nothing(ana):
    ana.capture(KILN)
    forged = page_of(ana).read_text().replace("Fridays", "a secret day")
    page_of(ana).write_text(f"{forged}{{{{f={new_id()}}}}}Unknown{{{{/}}}}\n")
    assert ana.read("inbox.md").text == f"{KILN}\n[redacted]\n"


def test_a_hand_edit_is_not_overwritten_or_cut(ana):
    fact = ana.capture(KILN).fact
    page_of(ana).write_text(page_of(ana).read_text().replace("Fridays", "Sundays"))
    ana.edit(fact.id, "Something else")
    ana.forget(fact.id)
    assert "Sundays" in page_of(ana).read_text()


def test_a_page_saved_as_utf16_is_refused(ana):
    ana.capture(KILN)
    page_of(ana).write_text(page_of(ana).read_text(), "utf-16")
    with pytest.raises(WikiError, match="UTF-8"):
        ana.read("inbox.md")


def test_a_link_is_appended_once(ana):
    ana.capture("See [[kiln]] too", page="a.md")
    first, second = ana.link("a.md", "kiln"), ana.link("a.md", "kiln")
    data = page_of(ana, "a.md").read_bytes()
    assert (first.action, second.action, second.start) == ("linked", "unchanged", first.start)
    assert data[first.start : first.end + 1] == b"[[kiln]]\n" == data[-9:]
    assert len(ana.list()) == 1


@pytest.mark.parametrize("target", ["", "a]]b", "a{b", "a\nb", "[a"])
def test_a_bad_target_is_refused(ana, target):
    with pytest.raises(InvalidInput):
        ana.link("a.md", target)


def test_backlinks_leave_out_what_the_reader_cannot_see(ana, ben):
    ana.share_wiki("ana", ["user:ben"])
    ana.link("open.md", "Kiln|the kiln")
    ana.capture("Sell the [[kiln]]", page="closed.md", private=True)
    assert len(ana.backlinks("kiln.md")) == 2
    assert ben.backlinks("kiln") == [PageName("ana", "open.md")]


BODIES = st.text("{}/f=a \n", min_size=1).filter(lambda text: "{{" not in text and "}}" not in text)


@given(st.text("{}/f=a \n\r").map(str.encode), st.lists(BODIES, max_size=4))
def test_regions_round_trip_after_any_prose(prose, bodies):
    wanted = {new_id(): body for body in bodies}
    page, placements = editing.append(prose, wanted)
    found = markers.regions(page)
    assert page.startswith(prose)
    assert {one.fact_id: markers.with_line_feeds(one.body).decode() for one in found} == wanted
    assert [(one.start, one.end) for one in found] == [one[:2] for one in placements.values()]


@given(st.lists(st.tuples(st.integers(0, 4), st.none() | BODIES), max_size=80))
def test_a_record_that_is_added_to_equals_one_that_is_rewritten(tmp_path_factory, steps):
    ids, record = [new_id() for _ in range(5)], RenderRecord(str(tmp_path_factory.mktemp("r")))
    page, placements, texts = b"# Title\r\n", {}, {}
    for number, text in steps:
        wanted, known = {ids[number]: text}, {ids[number]: [texts.get(number) or ""]}
        spliced = editing.splice(page, wanted, known)
        page, placements = editing.rewrite(page, wanted, placements, known)
        if text and text == texts.get(number):
            continue
        assert bool(spliced) == bool(text or texts.get(number))
        texts[number] = text
        if spliced:
            record.add("w", "p.md", spliced[2], spliced[1])
            assert (spliced[0], record.read("w", "p.md")) == (page, placements)
