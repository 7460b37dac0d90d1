"""What upkeep makes of pages that people have changed. Each runs on two homes of one store too."""

import cProfile
import os
import pstats
import re
import shutil

import pytest

from mwe_core import Memory, Tended
from mwe_core.home import files
from mwe_sql.transaction import SqlTransaction
from support import assert_pages_agree, import_lines, page_of, regions, texts


@pytest.fixture
def page(ana):
    for text in ("Clay", "Glaze", "Kiln"):
        ana.capture(text, page="q3.md")
    ana.upkeep()
    return page_of(ana, "q3.md")


@pytest.fixture
def elsewhere(ana, page, tmp_path):
    """Ana in a second home on the same store."""
    store = os.environ.get("MWE_STORE", f"sqlite:///{ana.home}/mwe.db")
    with Memory.open(tmp_path / "second", store=store) as memory:
        assert memory.upkeep().rendered == 3
        yield memory


@pytest.fixture
def upkeep(ana, elsewhere):
    def run():
        result = ana.upkeep()
        assert result.problems == ()
        elsewhere.upkeep()
        for memory in (ana, elsewhere):
            assert (memory.upkeep(), memory.doctor()) == (Tended(), [])
            assert_pages_agree(memory)
        return result

    return run


def replace(page, old, new):
    page.write_text(page.read_text().replace(old, new))


def without_line(page, text):
    lines = page.read_text().splitlines(keepends=True)
    page.write_text("".join(line for line in lines if text not in line))
    return next(line for line in lines if text in line)


def test_a_changed_region_is_an_edit_with_history(ana, page, upkeep):
    replace(page, "Glaze", "Slip")
    ana.capture("Wheel", page="q3.md")
    assert "edited by hand" in ana.doctor()[0].what
    assert upkeep() == Tended(edited=1)
    fact = ana.search("slip")[0].fact
    assert ana.show(fact.id).history[-1].before == {"text": "Glaze"}
    assert ana.capture("slip").matched_fact_id == fact.id


@pytest.mark.parametrize("where", ["here", "elsewhere"])
@pytest.mark.parametrize(
    ("decision", "left"),
    [("supersede", ["Page"]), ("merge", ["Row"]), ("keep-both", ["Row", "Page"])],
)
def test_if_the_row_changed_too_it_stands_and_the_page_goes_to_review(
    ana, elsewhere, page, upkeep, where, decision, left
):
    replace(page, "Glaze", "Page")
    (ana if where == "here" else elsewhere).edit(ana.list()[1].id, "Row")
    assert upkeep().to_review == 1
    (pair,) = ana.review()
    assert (pair.a_text, pair.b_text, texts(ana.list())) == ("Row", "Page", ["Clay", "Row", "Kiln"])
    ana.resolve(pair.a, pair.b, decision)
    upkeep()
    assert ([t for t in texts(ana.list()) if t in ("Row", "Page")], ana.review()) == (left, [])


def test_an_edit_to_a_fact_that_was_forgotten_meanwhile_is_not_lost(ana, page, upkeep):
    replace(page, "Glaze", "Slip")
    ana.forget(ana.list()[1].id)
    assert upkeep() == Tended(to_review=1, swept=1)
    assert ana.review()[0].b_text == "Slip"


def test_an_old_checkout_undoes_nothing(ana, page, upkeep):
    old = page.read_text()
    one, two, three = ana.list()
    ana.edit(one.id, "Grog")
    ana.forget(two.id)
    ana.move(three.id, "other.md")
    ana.capture("Wheel", page="q3.md")
    before = ana.list(all=True)
    page.write_text(old)
    page_of(ana, "other.md").unlink()
    upkeep()
    assert ana.list(all=True) == before


def test_a_region_on_another_page_is_a_move_and_a_copy_is_cut(ana, page, upkeep):
    line = without_line(page, "Clay").replace("Clay", "Grog")
    page_of(ana, "new.md").write_text(f"# New\n{line}{page.read_text()}")
    assert upkeep() == Tended(edited=1, moved=1, swept=2)
    assert page_of(ana, "new.md").read_text() == f"# New\n{line}"


@pytest.mark.parametrize("name", ["Q3.md", "plans/autumn.md"])
def test_a_renamed_page_is_a_move(ana, page, upkeep, name):
    page_of(ana, "plans").mkdir()
    page.rename(page_of(ana, name))
    assert upkeep() == Tended(moved=3)
    assert ({fact.page for fact in ana.list()}, page.exists()) == ({name}, False)


def test_a_region_gone_before_a_later_one_is_a_forget(ana, page, upkeep):
    two = ana.list()[1]
    without_line(page, "Glaze")
    assert upkeep() == Tended(forgotten=1)
    assert ana.restore(two.id).fact == two
    upkeep()


@pytest.mark.parametrize("then_capture", [False, True])
def test_any_other_region_gone_may_be_a_stale_save(ana, page, upkeep, then_capture):
    without_line(page, "Kiln")
    if then_capture:
        ana.capture("Wheel", page="q3.md")
    assert upkeep() == Tended(to_review=1, rendered=1)
    (pair,) = ana.review()
    ana.resolve(pair.a, pair.b, "keep-both")
    assert (pair.a_text, ana.review()) == ("Kiln", [])


def test_deleted_markers_forget_nothing(ana, page, upkeep):
    line = without_line(page, "Clay")
    page.write_text(line[42:-6] + "\n" + page.read_text())
    assert upkeep() == Tended(to_review=1, rendered=1)


@pytest.mark.parametrize("gone", ["wikis/ana/q3.md", "wikis", ".mwe"])
def test_a_page_or_tree_gone_is_rendered_again(ana, upkeep, gone):
    path = ana.home / gone
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    assert upkeep() == Tended(rendered=0 if gone == ".mwe" else 3)


def test_prose_moves_only_the_offsets_and_then_no_page_is_read(ana, page, upkeep, monkeypatch):
    page.write_text("# Title\n\n" + page.read_text())
    assert upkeep() == Tended()
    assert ana.show(ana.list()[0].id).start == 9
    read, opened = files.read, []
    monkeypatch.setattr(files, "read", lambda path, limit: opened.append(path) or read(path, limit))
    ana.upkeep()
    assert opened == []


def test_an_edit_that_cannot_be_a_fact_is_left_on_its_page(ana, page):
    page.write_bytes(page.read_bytes().replace(b"Glaze", b"Caf\xe9"))
    for _ in range(2):
        assert "Unicode" in ana.upkeep().problems[0].reason
    assert (b"Caf\xe9" in page.read_bytes(), texts(ana.list())[1]) == (True, "Glaze")


def test_a_home_on_a_shared_store_holds_only_what_its_users_read(ana, ben, team, elsewhere):
    ben.capture("For the team", wiki=team)
    ben.capture("For Ben alone", wiki=team, private=True)
    ben.capture("For Ana, on a page of Ben's", allow=["ana"])
    ben.ingest("Staged by Ben", wiki=team, private=True)
    elsewhere.upkeep()
    assert [text for _, text in regions(elsewhere)] == ["Clay", "Glaze", "Kiln", "For the team"]
    ben.remove_from_group(team, ["ana"])
    assert elsewhere.upkeep().swept == 1
    elsewhere.configure("everyone", "true")
    elsewhere.upkeep()
    assert len(regions(elsewhere)) == 7


def test_the_doctor_explains_and_mends(ana, page, mwe):
    with ana._engine.store.writing() as transaction:
        transaction.clear_index()
    page.write_text(page.read_text().replace("Glaze", "Slip") + "{{stray\n")
    run = mwe("doctor")
    assert run.code == 1
    assert all(what in run.out for what in ("without keys", "edited by hand", "stray marker"))
    left = [one.what for one in ana.doctor(fix=True) if not one.mended]
    assert len(left) == 1
    replace(page, "{{stray\n", "")
    assert (mwe("doctor").code, ana.capture("clay").action) == (0, "skipped")


def test_upkeep_repeats_on_a_timer_and_can_consolidate(ana, mwe, monkeypatch):
    def sleep(seconds):
        if waited:
            raise KeyboardInterrupt
        waited.append(seconds)
        ana.capture("Clay", dedup=False)

    waited = []
    ana.ingest("Clay")
    monkeypatch.setattr("mwe_core.cli.keep.time.sleep", sleep)
    run = mwe("upkeep", "--every", "5m", "--consolidate")
    assert (waited, run.out) == ([300], "Upkeep: 1 promoted\nUpkeep: 1 merged\n")


def test_a_region_back_on_an_earlier_page_goes_to_review(ana, page, upkeep):
    ana.move(ana.list()[0].id, "other.md")
    other = page_of(ana, "other.md")
    page.write_text(page.read_text() + without_line(other, "Clay"))
    assert upkeep() == Tended(to_review=1, rendered=1, swept=1)
    assert "earlier page" in ana.review()[0].reason


def test_it_is_a_move_if_the_page_that_it_left_is_not_stale(ana, page, upkeep):
    ana.move(ana.list()[0].id, "other.md")
    ana.capture("Wheel", page="other.md")
    page.write_text(page.read_text() + without_line(page_of(ana, "other.md"), "Clay"))
    assert (upkeep(), ana.list()[0].page) == (Tended(moved=1), "q3.md")


def test_an_upkeep_between_cut_and_paste_loses_nothing(ana, page, upkeep):
    old, line = page.read_text(), without_line(page, "Clay")
    assert upkeep() == Tended(forgotten=1)
    page_of(ana, "old-copy.md").write_text(old)
    assert upkeep() == Tended(swept=3)
    page_of(ana, "new.md").write_text(line.replace("Clay", "Grog"))
    assert upkeep() == Tended(edited=1, moved=1)
    assert (ana.list()[0].page, ana.capture("grog").action) == ("new.md", "skipped")


def test_moves_between_many_pages_are_not_taken_for_deletions(ana):
    pages = [page_of(ana, f"p{number}.md") for number in range(40)]
    for path in pages:
        import_lines(ana, [f"Leaves {path.name}", "Stays"], page=path.name, dedup=False)
    for path, other in zip(pages[:20], pages[:19:-1], strict=True):
        other.write_text(other.read_text() + without_line(path, "Leaves"))
    assert (ana.upkeep(), ana.doctor()) == (Tended(moved=20), [])


def test_a_page_that_became_a_link_does_not_overwrite_its_target(ana, page):
    page_of(ana, "prose.md").write_text("Mine\n")
    page.unlink()
    page.symlink_to("prose.md")
    assert ana.upkeep() == Tended(moved=3, rendered=3)
    assert page.read_text() == "Mine\n"


def test_upkeep_reads_only_the_pages_and_rows_that_changed(ana, page, monkeypatch):
    import_lines(ana, [f"Shelf {number}" for number in range(50)], page="big.md", dedup=False)
    ana.upkeep()
    ana.capture("Wheel", page="q3.md")
    ana.ingest("Sponge", page="q3.md")
    replace(page, "Glaze", "Slip")
    read, opened, queries = files.read, [], []
    monkeypatch.setattr(files, "read", lambda path, limit: opened.append(path) or read(path, limit))
    select = SqlTransaction._select
    monkeypatch.setattr(
        SqlTransaction, "_select", lambda *a, **k: queries.append(a[2]) or select(*a, **k)
    )
    assert ana.upkeep() == Tended(promoted=1, edited=1)
    assert not any("big.md" in path for path in opened)
    scans = [one for one in queries if getattr(one, "statuses", None) == ["staged"]]
    assert [len(one.ids) for one in scans] == [2]


def test_a_move_and_a_purge_elsewhere_clear_the_earlier_page(ana, elsewhere, page):
    fact = ana.list()[0]
    elsewhere.move(fact.id, "other.md")
    elsewhere.forget(fact.id, purge=True)
    assert (ana.upkeep().swept, "Clay" in page.read_text()) == (1, False)


@pytest.mark.sqlite_only
def test_upkeep_starts_afresh_on_a_store_that_was_replaced(ana, page, tmp_path):
    ana.backup(tmp_path / "backup")
    ana.edit(ana.list()[0].id, "Grog")
    ana.upkeep()
    with Memory.open(tmp_path / "backup") as other:
        other.forget(other.list()[1].id)
    ana.close()
    shutil.copy(tmp_path / "backup" / "mwe.db", ana.home)
    with Memory.open(ana.home) as restored:
        assert restored.upkeep().swept == 1
        assert [(pair.a_text, pair.b_text) for pair in restored.review()] == [("Clay", "Grog")]


def test_regions_in_a_file_that_cannot_be_a_page_are_reported(ana, page):
    page_of(ana, "My plans.md").write_text(without_line(page, "Clay"))
    for _ in range(2):
        assert [problem.name for problem in ana.upkeep().problems] == ["ana/My plans.md"]
    assert "Rename" in ana.doctor()[0].what
    page_of(ana, "My plans.md").rename(page_of(ana, "my-plans.md"))
    assert (ana.upkeep(), texts(ana.list())[0]) == (Tended(moved=1), "Clay")


def test_a_stale_editor_does_not_undo_a_correction(ana, upkeep):
    rent = ana.capture("The rent is 900").fact_id
    typed = page_of(ana).read_text().replace("900{", "900 a month{")
    ana.edit(rent, "The rent is 950")
    for to_review in (1, 0):
        page_of(ana).write_text(typed)
        assert upkeep() == Tended(to_review=to_review, rendered=1)
    (pair,) = ana.review()
    assert (pair.a_text, pair.b_text) == ("The rent is 950", "The rent is 900 a month")
    replace(page_of(ana), "is 950", "is 1000")
    assert upkeep() == Tended(edited=1)


@pytest.mark.parametrize(
    ("earlier", "current", "typed", "is_stale"),
    [
        ("on monday", "on Friday", "on Monday", True),
        ("on mondy", "on Friday", "on Monday", True),
        ("at the cafe", "at the pub", "at the café", True),
        ("5 mg", "50 mg", "5mg", True),
        ("5mg", "50mg", "5 mg", True),
        ("for 1000", "for 1200", "for 1,000", True),
        ("5mg", "50 mg", "50mg", False),
        ("on monday", "on friday", "on Friday", False),
        ("on Tuesday", "on Friday", "on Thursday", False),
        ("at 9am", "at 2pm", "at 10am", False),
    ],
)
def test_an_earlier_word_spelt_anew_is_stale(ana, earlier, current, typed, is_stale):
    ana.edit(ana.capture(f"Take it {earlier}").fact_id, f"Take it {current}")
    replace(page_of(ana), current, typed)
    assert ana.upkeep().to_review == is_stale
    assert texts(ana.list()) == [f"Take it {current if is_stale else typed}"]


@pytest.mark.parametrize("where", ["above", "below", "a.md", "z.md"])
@pytest.mark.parametrize("changed", ["copy", "original"])
def test_a_changed_copy_of_a_region_goes_to_review(ana, page, upkeep, where, changed):
    old = page.read_text()
    copy = old.splitlines(keepends=True)[1]
    if changed == "copy":
        copy = copy.replace("Glaze", "Slip")
    else:
        old = old.replace("Glaze", "Slip")
    page.write_text({"above": copy + old, "below": old + copy}.get(where, old))
    if where.endswith(".md"):
        page_of(ana, where).write_text(copy)
    assert upkeep().to_review == 1
    assert (texts(ana.list()), ana.review()[0].b_text) == (["Clay", "Glaze", "Kiln"], "Slip")


@pytest.mark.parametrize(
    "conflict",
    [
        "{start}Kiln:\n<<<<<<< HEAD\nfire at 1260\n=======\nfire at 900\n>>>>>>> b\ncool{end}\n",
        "{start}Kiln:\n<<<<<<<\na\n||||||| base\nfire at 1200\n=======\nb\n>>>>>>>\ncool{end}\n",
        "<<<<<<< HEAD\n{start}Oven:\n=======\n{start}Stove:\n>>>>>>> b\nfire at 1200\ncool{end}\n",
        "<<<<<<< HEAD\n{start}Kiln:\nfire at 1260\ncool{end}\n=======\n>>>>>>> b\n",
        "{start}Kiln:\nfire at 1260\n>>>>>>> b\ncool{end}\n",
    ],
)
def test_a_page_with_a_merge_conflict_is_reported_and_left(ana, mwe, conflict):
    fact = ana.capture("Kiln:\nfire at 1200\ncool").fact
    old = page_of(ana).read_text()
    page_of(ana).write_text(text := conflict.format(start=old[:42], end="{{/}}"))
    for _ in range(2):
        run = mwe("upkeep")
        assert (run.code, "ana/inbox.md" in run.out, "conflict" in run.out) == (1, True, True)
    assert (ana.list(), page_of(ana).read_text()) == ([fact], text)
    page_of(ana).write_text(old.replace("at 1200", "at 1260"))
    assert ana.upkeep() == Tended(edited=1)


def test_a_fact_may_be_about_conflict_markers(ana, upkeep):
    ana.capture("Git writes:\n<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> other")
    replace(page_of(ana), "Git writes", "A merge writes")
    assert upkeep() == Tended(edited=1)


# What Prettier 3.10 and mdformat 1.0 make of these texts on a page.
FORMATTED = {
    "Exports go in __init__.py": "Exports go in **init**.py",
    "The glob is *.py in C:\\Users": "The glob is \\*.py in C:\\\\Users",
    "for x in xs:\n    total += x": "for x in xs:\ntotal += x",
    "Steps:\n1) wedge\n3) throw": "Steps:\n\n1. wedge\n2. throw",
    "List:\n* clay\n+ glaze": "List:\n\n- clay\n\n* glaze",
    "1. wedge\n2. throw": "1. wedge 2. throw",
    "T:\n\n|a|b|\n|-|-|\n|1|2|\n\nend": "T:\n\n| a   | b   |\n| --- | --- |\n| 1   | 2   |\n\nend",
    "Notes\n\nTitle\n---\nbody": "Notes\n\n## Title\n\nbody",
    "Code:\n```js\na={b:'c'}\n```\nend": 'Code:\n\n```js\na = { b: "c" };\n```\n\nend',
    "Marks &amp; Spencer": "Marks & Spencer",
    "Sum:\n\n```js\nf(.5, 1.50, 'a');\n```\n.": 'Sum:\n\n```js\nf(0.5, 1.5, "a");\n```\n.',
    "See [it](<l.md> 'Lease')": 'See [it](l.md "Lease")',
}


@pytest.mark.parametrize("typed", ["", "Today "])
def test_a_formatter_changes_no_fact_and_adds_to_review_once(ana, typed):
    facts = [ana.capture(text).fact for text in FORMATTED]
    for to_review in (len(facts), 0):
        for text, formatted in FORMATTED.items():
            replace(page_of(ana), f"}}{text}{{", f"}}{typed}{formatted}{{")
        assert ana.upkeep() == Tended(to_review=to_review, rendered=len(facts))
    assert ana.list() == facts
    assert {pair.b_text for pair in ana.review()} == {typed + one for one in FORMATTED.values()}


def test_a_change_of_layout_alone_is_no_edit(ana):
    laid_out = {"List:\n- a": "List:\n\n- a", "One \ntwo": "One\ntwo", "Long line": "Long\nline"}
    for text, formatted in laid_out.items():
        ana.capture(text)
        replace(page_of(ana), text, formatted)
    assert (ana.upkeep(), texts(ana.list())) == (Tended(rendered=3), list(laid_out))


def test_an_edit_beside_markup_is_taken(ana):
    edits = {
        "It is -5 in __init__.py": "It is +5 in __init__.py",
        "Todo:\n- [ ] clay": "Todo:\n- [x] clay",
        "Buy:\n- grog\n- slip": "Buy:\n- grog\n- slip\n- wax",
        "Pack:\n- rib\n- wire\n- sponge": "Pack:\n- rib\n- sponge",
        "if hot:\n    wait(10)": "if hot:\n    wait(100)",
        "Use , here": "Use ; here",
        "Rent is 100, see [lease](l.md)": "Rent is 1000, see [lease](l.md)",
        "Cool to -5, see [log](k.md)": "Cool to +5, see [log](k.md)",
        "The cap is MAX_SIZE": "The cap is LIMIT",
        "Set user_id": "Set `account`",
        "Wax is ~5 euros": "Wax is 6 euros",
        "Save to C:\\a\\b": "Save to D:\\c",
        "Load from C:\\a": "Load from C:\\b\\c",
        "```\nx = a + b\n```": "```\nx = a - b\n```",
        "```\nwait(30)\n```": "```\nwait(300)\n```",
        "Do:\n1. wedge\n2. throw\n3. trim": "Do:\n1. wedge\n2. trim",
        "Ask:\n- Ben\n- Cleo": "Ask:\n- Dora",
    }
    for text, edited in edits.items():
        ana.capture(text)
        replace(page_of(ana), text, edited)
    assert (ana.upkeep(), texts(ana.list())) == (Tended(edited=len(edits)), list(edits.values()))


@pytest.mark.parametrize("wiki", ["aaa", "zzz"])
@pytest.mark.parametrize("moved", ["page", "line", "changed line", "line after an upkeep"])
def test_a_region_put_in_another_wiki_loses_nothing(ana, page, wiki, moved):
    ana.create_wiki(wiki)
    target = page_of(ana, "q3.md", wiki)
    if moved == "page":
        page.rename(target)
    else:
        line = without_line(page, "Clay")
        if moved == "line after an upkeep":
            ana.upkeep()
        target.write_text(line.replace("Clay", "Grog") if moved == "changed line" else line)
    assert ana.upkeep().forgotten == 0
    assert (ana.upkeep(), ana.doctor()) == (Tended(), [])
    assert_pages_agree(ana)
    kept = {*texts(ana.list()), *(pair.b_text for pair in ana.review())}
    assert kept == {"Clay", "Glaze", "Kiln", *(["Grog"] if moved == "changed line" else [])}


def test_a_page_moved_to_another_wiki_shows_its_readers_nothing(ana, ben, team, page):
    line = without_line(page, "Clay")
    page_of(ana, "q3.md", team).write_text(f"# Plans\n{line[42:-6]}\n{page.read_text()}")
    assert ben.read("q3.md", wiki=team).text == "# Plans\n" + "[redacted]\n" * 3


@pytest.mark.sqlite_only
def test_the_work_for_deleted_markers_grows_in_step_with_the_lines(ana):
    def calls(count):
        name = f"stock-{count}.md"
        import_lines(ana, [f"Shelf {n} is blue" for n in range(count)], page=name, dedup=False)
        ana.upkeep()
        path = page_of(ana, name)
        path.write_text(re.sub(r"\{\{.*?\}\}", "", path.read_text(), count=2 * count - 2))
        with cProfile.Profile() as profile:
            ana.read(name)
            ana.doctor()
            assert ana.upkeep().to_review == count - 1
        return pstats.Stats(profile).total_calls

    calls(2)  # Imports and caches are filled by the first.
    assert calls(50) * 4 > calls(200)


@pytest.mark.parametrize("smart", [False, True])
def test_a_file_name_that_is_not_utf8_stops_nothing(ana, page, mwe, tmp_path, smart):
    odd = os.fsdecode(b"caf\xe9")
    page_of(ana, f"{odd}.md").write_text("Espresso\n" + page.read_text())
    if smart:
        page_of(ana, "_meta.md").write_text("---\nsmart: true\n---\n")
        assert mwe("search", "espresso", "--json").json[0]["page"] == "caf\\xe9.md"
    else:
        for _ in range(2):
            assert mwe("upkeep", "--json").json["problems"][0]["name"] == "ana/caf\\xe9.md"
        assert mwe("doctor", "--json").json["findings"][0]["where"] == "ana/caf\\xe9.md"
    assert mwe("backup", tmp_path / f"{odd}-1", "--json").json["path"].endswith("caf\\xe9-1")
    assert mwe("export", tmp_path / f"{odd}-2", "--format", "markdown").out.endswith("caf\\xe9-2\n")
    assert mwe("export", tmp_path / f"{odd}.jsonl", "--json").json["facts"] == 3
    with Memory.open(tmp_path / "other", store="sqlite") as other:
        other.import_file(tmp_path / f"{odd}.jsonl")
        assert "Espresso" in page_of(other, "caf%e9.md").read_text()


@pytest.mark.parametrize(
    "damage",
    [
        b"\xff{",
        b"[1]",
        b'{"mark": 1, "wikis": [1]}',
        b'{"mark": ["x"], "senders": null, "wikis": {"ana": {"stamps": 1}}}',
        b'{"mark": [1e99], "wikis": {"ana": {"stamps": {"/": 0}, "readers": [[]]}}}',
        b"%b %b 1 00000000 \n" % (b"0" * 36, b"9" * 5000),
    ],
    ids=range(6),
)
def test_damaged_bookkeeping_is_passed_over(ana, page, mwe, damage):
    ana.ingest("Wheel", page="q3.md")
    for path in (*ana.home.glob(".mwe/**/*.json"), *ana.home.glob(".mwe/**/*.offsets")):
        path.write_bytes(damage)
    assert mwe("status").code == 0
    assert (ana.upkeep(), ana.doctor()) == (Tended(promoted=1), [])


def test_a_rewrite_is_an_edit_though_an_earlier_text_was_shorter(ana):
    current = "The big kiln by the door is serviced on Fridays"
    ana.edit(ana.capture("Order the clay").fact_id, current)
    page_of(ana).write_text(page_of(ana).read_text().replace(current, "Call the new potter"))
    assert (ana.upkeep().edited, texts(ana.list())) == (1, ["Call the new potter"])
