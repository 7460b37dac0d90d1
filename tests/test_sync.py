import io
import os
import runpy
import shutil

import pytest
import yaml

from mwe_core import InvalidInput, Memory, Synced
from mwe_core.home import files
from support import KILN, ROOT, assert_pages_agree, snapshot, start, texts, write_note


@pytest.fixture
def notes(tmp_path):
    return tmp_path / "notes"


@pytest.fixture
def there(tmp_path):
    """Ben, on another machine."""
    with Memory.open(tmp_path / "there", user="ben", store="sqlite") as memory:
        memory.add_to_group("team", ["ana", "ben"])
        yield memory


@pytest.fixture
def settle(ana, there, team, notes):
    """Sync both machines until they agree. Returns the conflicts."""

    def state(memory):
        facts = memory.list(wiki=team, all=True)
        return {(f.stable_id, f.status, f.text.strip()) for f in facts if f.status != "forgotten"}

    def run():
        results = [memory.sync(notes, wiki=team) for memory in (ana, there) * 3]
        assert [problem for result in results for problem in result.problems] == []
        assert [(result.received, result.sent) for result in results[-2:]] == [(0, 0)] * 2
        assert state(ana) == state(there)
        assert_pages_agree(ana)
        return [conflict for result in results for conflict in result.conflicts]

    return run


def test_every_change_travels_both_ways(ana, there, team, notes, settle):
    first = ana.capture(KILN, wiki=team, kind="decision", topics=["no"], valid_to="2999-01-01").fact
    assert settle() == []
    path = notes / "decisions" / f"{first.id}.md"
    head = yaml.safe_load(path.read_text().split("---")[1])
    assert (head["id"], head["kind"], head["title"]) == (first.id, "decision", KILN)
    assert head["created"] == first.created.date()
    (copy,) = there.list()
    assert (copy.external_id, copy.topics, copy.valid_to) == (first.id, ("no",), first.valid_to)
    there.edit(copy.id, "Reworded\n\n---\nin two parts")
    ana.verify(first.id)
    assert settle() == []
    assert there.list()[0].verified.date() == ana.list()[0].verified.date()
    there.supersede(copy.id, "Replaced")
    settle()
    assert ana.show(first.id).fact.superseded_by == ana.list()[0].id
    ana.forget(ana.list()[0].id)
    settle()
    assert not any(b"Replaced" in data for data in snapshot(notes).values())
    there.restore(there.list(all=True)[-1].id)
    ana.restore(first.id)
    settle()
    assert len(there.list()) == 2


def test_only_what_the_whole_wiki_may_read_goes_out(ana, team, notes):
    old = ana.capture(KILN, wiki=team).fact_id
    ana.capture("A secret", wiki=team, private=True)
    ana.capture("A personal secret")
    assert (ana.sync(notes, wiki=team).withheld, len(snapshot(notes))) == (1, 1)
    hidden = ana.supersede(old, "A secret successor", private=True).fact_id
    ana.sync(notes, wiki=team)
    (data,) = snapshot(notes).values()
    assert (b"superseded\n" in data, b"secret" in data, hidden.encode() in data) == (
        True,
        False,
        False,
    )
    assert ana.sync(notes, wiki=team).sent == 0
    with pytest.raises(InvalidInput, match="--private"):
        ana.sync(notes / "mine")
    assert ana.sync(notes / "mine", private=True).sent == 1


def test_a_note_gains_nothing_by_what_it_claims(ana, ben, notes):
    ana.share_wiki("ana", ["user:ben"])
    theirs = ana.capture(KILN).fact
    elsewhere = ben.capture("In another wiki").fact
    ben.sync(notes, wiki="ana")
    write_note(notes, f"memory/{theirs.id}.md", "Overwritten", id=theirs.id)
    write_note(notes, "memory/x.md", "Hijack", id=elsewhere.id, allow="[global]", page="rules.md")
    assert "not yours" in ben.sync(notes, wiki="ana").problems[0].reason
    assert (ana.show(theirs.id).fact, ben.show(elsewhere.id).fact) == (theirs, elsewhere)
    assert (ben.list()[-1].readers, ben.list()[-1].page) == ({"user:ana", "user:ben"}, "inbox.md")


@pytest.mark.parametrize(
    ("here", "away", "left"),
    [
        (("edit", "Mine"), ("edit", "Theirs"), ["Mine", "Theirs"]),
        (("edit", "Mine"), ("forget",), ["Mine"]),
        (("forget",), ("edit", "Theirs"), ["Theirs"]),
        (("supersede", "Mine"), ("edit", "Theirs"), ["Mine", "Theirs"]),
        (("supersede", "Mine"), ("supersede", "Theirs"), ["Mine", "Theirs"]),
        (("supersede", "Mine"), ("forget",), ["Mine"]),
    ],
)
def test_when_both_sides_change_one_fact_nothing_is_dropped(
    ana, there, team, settle, here, away, left
):
    ana.capture(KILN, wiki=team)
    settle()
    for memory, (action, *arguments) in ((ana, here), (there, away)):
        getattr(memory, action)(memory.list()[0].id, *arguments)
    assert len(settle()) == 1
    assert sorted(texts(ana.list())) == left


def test_a_deleted_note_or_a_missing_folder_forgets_nothing(ana, team, notes):
    ana.capture(KILN, wiki=team)
    ana.sync(notes, wiki=team)
    before = snapshot(notes)
    notes.rename(notes.with_name("gone"))
    assert (ana.sync(notes, wiki=team).received, snapshot(notes)) == (0, before)


def test_a_note_of_ones_own_keeps_its_keys_and_title(ana, team, notes):
    path = write_note(
        notes, "memory/kiln.md", "On Fridays", title="Kiln service", ticket="0123 # x"
    )
    write_note(notes, "memory/again.md", "On Fridays", title="Kiln service")
    write_note(notes, "README.md", "About this folder")
    before = snapshot(notes)
    assert (ana.sync(notes, wiki=team).received, snapshot(notes)) == (2, before)
    fact = ana.list()[1]
    ana.edit(fact.id, fact.text.replace("Fridays", "Mondays"))
    ana.sync(notes, wiki=team)
    assert path.read_text().startswith("---\ntitle: Kiln service\nticket: 0123 # x\n")
    assert "\nid: kiln\n" in path.read_text()
    assert path.read_text().endswith("---\nOn Mondays\n")


def test_a_hand_edit_of_the_body_comes_in_and_a_conflicted_note_waits(ana, team, notes):
    fact = ana.capture(KILN, wiki=team).fact
    ana.sync(notes, wiki=team)
    path = notes / "memory" / f"{fact.id}.md"
    path.write_text(path.read_text().removesuffix(f"{KILN}\n") + "By hand\n")
    ana.sync(notes, wiki=team)
    assert texts(ana.list()) == ["By hand"]
    path.write_text("<<<<<<< HEAD\nOne\n=======\nTwo\n>>>>>>> theirs\n")
    before = snapshot(notes)
    assert "conflict" in ana.sync(notes, wiki=team).problems[0].reason
    assert (snapshot(notes), texts(ana.list())) == (before, ["By hand"])


def test_the_wiki_keeps_apart_notes_of_another_project_or_status(ana, team, notes):
    for name, fields in {"a": {}, "b": {"project": "x"}, "c": {"status": "proposed"}}.items():
        write_note(notes, f"decisions/{name}.md", KILN, **fields)
    ana.sync(notes, wiki=team)
    result = ana.consolidate()
    assert (result.superseded, len(result.review)) == ((), 3)


def test_opposite_supersedes_end_with_the_same_active_fact(ana, there, team, settle):
    ana.capture("One", wiki=team)
    ana.capture("Two", wiki=team)
    settle()
    for memory, step in ((ana, 1), (there, -1)):
        old, new = sorted(memory.list(), key=lambda fact: fact.text)[::step]
        memory.supersede(old.id, by=new.id)
    settle()
    assert texts(ana.list()) == ["One"]


def test_a_sync_that_is_killed_doubles_nothing(ana, team, notes, settle):
    write_note(notes, "memory/in.md", "Coming in")
    for text in ("One", "Two"):
        ana.capture(text, wiki=team)
    code = """
from mwe_core.notes.folder import NoteFolder
write = NoteFolder.write
NoteFolder.write = lambda *a: (write(*a), os._exit(9))
memory.sync(sys.argv[1], wiki="team")
"""
    assert start(code, notes).wait() == 9
    assert (settle(), len(ana.list()), len(snapshot(notes))) == ([], 3, 3)


def test_importing_a_folder(ana, mwe, notes):
    write_note(notes, "memory/a.md", KILN, created="2020-01-02", tags="[kiln]")
    write_note(notes, "memory/b.md", KILN + ".")
    write_note(notes, "people/c.md", "One", status="superseded", superseded_by="d")
    write_note(notes, "people/d.md", "Two", status="superseded", superseded_by="c")
    write_note(notes, "e.md", "Has {{braces}}")
    before = snapshot(notes)
    run = mwe("import", notes, "--json")
    assert run.json.items() >= {"captured": 3, "skipped": 1, "refused": 1}.items()
    assert ("e.md" in run.err, snapshot(notes)) == (True, before)
    kiln, one, two = ana.list(all=True)
    assert (kiln.external_id, kiln.topics, kiln.created.year) == ("a", ("kiln",), 2020)
    assert (one.kind, one.status, two.superseded_by) == ("person", "active", one.id)
    assert ana.import_file(notes).captured == 0
    assert_pages_agree(ana)


def test_untitled_notes_keep_their_names_and_empty_ones_give_a_reason(ana, team, notes, caplog):
    path = write_note(notes, "Minimal Theme.md", "- [x] Colours", year=2020)
    write_note(notes, "Other Theme.md", "- [x] Colours")
    write_note(notes, "0001-kiln.md", "# Kiln")
    write_note(notes, "Kyoto.md", "", rating=7)
    assert ana.import_file(notes, wiki=team).skipped == 1
    assert "1 with no text, such as 'Kyoto.md'" in caplog.text
    assert texts(ana.list())[:2] == ["# Kiln", "Minimal Theme\n\n- [x] Colours"]
    assert ana.sync(notes, wiki=team, kind="memory").conflicts == ()
    ana.verify(ana.list()[1].id)
    assert ana.sync(notes, wiki=team, kind="memory").sent == 1
    assert "title: Minimal Theme\n" in path.read_text()
    assert path.read_text().endswith("---\n- [x] Colours\n")


@pytest.mark.parametrize("edited", [False, True])
def test_a_fact_made_private_leaves_its_note_and_the_other_machine(ana, there, team, notes, edited):
    fact = ana.capture("The code is zebra", wiki=team, owner="ana").fact
    for memory in (ana, there):
        memory.sync(notes, wiki=team)
    if edited:
        there.edit(there.list()[0].id, "Ben's edit")
        there.sync(notes, wiki=team)
    ana.share(fact.id, private=True)
    for memory in (ana, there) * 2:
        assert memory.sync(notes, wiki=team).problems == ()
    assert not any(b"zebra" in data for data in snapshot(notes).values())
    assert (texts(there.list()), ana.list()[0].text) == (["Ben's edit"] * edited, fact.text)
    ana.share(fact.id, allow=[team])
    for memory in (ana, there):
        memory.sync(notes, wiki=team)
    assert fact.text in texts(there.list())


def test_sharing_the_wiki_with_someone_new_withdraws_nothing(ana, notes):
    ana.share_wiki("ana", ["user:ben"])
    fact = ana.capture(KILN).fact
    ana.sync(notes)
    before = snapshot(notes)
    ana.share_wiki("ana", ["user:cy"])
    assert (ana.sync(notes).withheld, ana.sync(notes).withheld, snapshot(notes)) == (1, 1, before)
    write_note(notes, f"memory/{fact.id}.md", "A correction", id=fact.id)
    assert "not for the whole wiki" in ana.sync(notes).problems[0].reason


def test_two_homes_on_one_store_with_clones_at_one_path_undo_nothing(ana, team, notes, tmp_path):
    fact = ana.capture(KILN, wiki=team).fact
    store = os.environ.get("MWE_STORE", f"sqlite:///{ana.home}/mwe.db")
    with Memory.open(tmp_path / "laptop", store=store) as laptop:
        for memory in (ana, laptop):
            memory.sync(notes, wiki=team)
        clone = shutil.copytree(notes, tmp_path / "clone")
        ana.edit(fact.id, "Corrected")
        ana.sync(notes, wiki=team)
        shutil.copytree(clone, notes, dirs_exist_ok=True)
        assert (laptop.sync(notes, wiki=team).sent, texts(ana.list())) == (1, ["Corrected"])


def test_a_new_clone_that_is_behind_undoes_no_correction(ana, team, notes, tmp_path):
    fact = ana.capture(KILN, wiki=team).fact
    ana.sync(notes, wiki=team)
    ana.edit(fact.id, "Corrected")
    result = ana.sync(shutil.copytree(notes, tmp_path / "clone"), wiki=team)
    assert (result, texts(ana.list())) == (Synced(sent=1), ["Corrected"])


def test_a_newcomer_takes_no_id_from_a_note_or_a_fact(ana, team, notes):
    write_note(notes, "memory/x.md", "First")
    path = write_note(notes, "memory/y.md", "Second", id="y")
    ana.sync(notes, wiki=team)
    write_note(notes, "decisions/x.md", "Same file name")
    (notes / "memory" / "y copy.md").write_text(path.read_text().replace("Second", "A copy"))
    ana.import_file(io.StringIO('{"id": "y", "text": "Same id"}'), format="jsonl", wiki=team)
    result = ana.sync(notes, wiki=team)
    assert ([one.name for one in result.problems], result.sent) == (["memory/y copy.md"], 1)
    assert texts(ana.list()) == ["First", "Second", "Same id", "Same file name"]


def test_a_successor_that_comes_later_is_linked(ana, team, notes):
    write_note(notes, "memory/a.md", "Old", status="superseded", superseded_by="b")
    ana.sync(notes, wiki=team)
    write_note(notes, "memory/b.md", "New")
    ana.sync(notes, wiki=team)
    old, new = ana.list(all=True)
    assert old.superseded_by == new.id


def test_a_sync_reads_only_the_notes_that_changed(ana, team, notes, monkeypatch):
    one, _ = (ana.capture(text, wiki=team).fact_id for text in ("One", "Two"))
    write_note(notes, "memory/in.md", "Coming in")
    ana.sync(notes, wiki=team)
    read, opened = files.read, set()
    monkeypatch.setattr(files, "read", lambda path, limit: opened.add(path) or read(path, limit))
    assert (ana.sync(notes, wiki=team), opened) == (Synced(), set())
    ana.edit(one, "Edited")
    assert ana.sync(notes, wiki=team).sent == 1
    assert [path for path in opened if str(notes) in path] == [f"{notes}/memory/{one}.md"]


def test_the_homes_pages_are_no_folder_of_notes(ana, team):
    for folder in (ana.home, ana.home / "wikis" / team):
        with pytest.raises(InvalidInput, match="overlaps"):
            ana.sync(folder, wiki=team)


def test_the_git_example(capsys, monkeypatch):
    monkeypatch.delenv("MWE_STORE", raising=False)
    runpy.run_path(ROOT / "examples" / "two_machines.py", run_name="__main__")
    assert "the same 4 facts" in capsys.readouterr().out
