"""What an old copy of a note may not undo, and what a purge leaves of a note."""

import shutil
import subprocess

import pytest
from attrs import evolve

from mwe_core import Memory
from support import KILN, snapshot, texts, write_note

TITLE = "Ben has diabetes"


@pytest.fixture
def notes(tmp_path):
    return tmp_path / "notes"


@pytest.fixture
def sync(ana, team, notes):
    return lambda memory=ana, folder=notes: memory.sync(folder, wiki=team, kind="memory")


@pytest.fixture
def there(tmp_path):
    """Ben, on another machine."""
    with Memory.open(tmp_path / "there", user="ben", store="sqlite") as memory:
        memory.add_to_group("team", ["ana", "ben"])
        yield memory


def put_back(folder, copy):
    folder.mkdir(exist_ok=True)
    for path, data in copy.items():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_bytes(data)


def files_with(word, folder):
    return [path for path in folder.rglob("*") if path.is_file() and word in path.read_bytes()]


@pytest.mark.parametrize("route", ["import", "sync"])
def test_a_purged_notes_title_is_nowhere_in_the_home(ana, team, notes, sync, route):
    write_note(notes, f"{TITLE}.md", "Told on Monday.")
    write_note(notes, "Before.md", "Unwell", status="superseded", superseded_by=TITLE)
    sync() if route == "sync" else ana.import_file(notes, wiki=team)
    (fact,) = ana.list()
    assert any("file's name" in one for one in ana.forget(fact.id, purge=True).unreached)
    for _ in range(2):
        assert "diabetes" not in repr(ana.show(fact.id))
        assert files_with(b"diabetes", ana.home) == []
        assert (sync().received, ana.import_file(notes).captured <= 1) == (0, True)
    assert not any("Monday" in text for text in texts(ana.list(all=True)))
    assert bool(files_with(b"Monday", notes)) == (route == "import")


def test_purging_again_clears_an_id_that_an_older_release_left(ana, open_store, notes):
    write_note(notes, f"{TITLE}.md", "Told on Monday.")
    ana.import_file(notes)
    (fact,) = ana.list()
    ana.forget(fact.id, purge=True)
    store = open_store()
    with store.writing() as transaction:
        transaction.update_facts([evolve(ana.show(fact.id).fact, external_id=TITLE)])
    store.close()
    assert ana.import_file(notes).captured == 0
    ana.forget(fact.id, purge=True)
    assert (files_with(b"diabetes", ana.home), ana.import_file(notes).captured) == ([], 0)


@pytest.mark.parametrize("edit", [b"", b" and asthma"])
def test_no_old_note_brings_back_a_purged_fact(ana, team, notes, sync, tmp_path, edit):
    fact = ana.capture(TITLE, wiki=team).fact
    sync()
    old = {path: data.rstrip() + edit for path, data in snapshot(notes).items()}
    ana.forget(fact.id, purge=True)
    ana.export(tmp_path / "all.jsonl", all=True)
    with Memory.open(tmp_path / "moved", store="sqlite") as moved:
        moved.import_file(tmp_path / "all.jsonl")
        for memory, folder in ((ana, notes), (ana, notes), (ana, tmp_path / "x"), (moved, notes)):
            put_back(folder, old)
            memory.import_file(folder, wiki=team)
            memory.import_file(folder)
            assert (sync(memory, folder).sent, files_with(b"diabetes", folder)) == (1, [])
            assert texts(memory.list(all=True)) == [""]


def test_a_purged_fact_does_not_return_from_a_note_that_it_shared(ana, team, notes, sync):
    for body in ("Well", TITLE):
        write_note(notes, "memory/a.md", body)
        write_note(notes, "memory/b.md", body)
        ana.import_file(notes, wiki=team)
    ana.forget(ana.list()[1].id, purge=True)
    assert ana.import_file(notes, wiki=team).captured == 0
    assert (len(sync().problems), texts(ana.list())) == (2, ["Well"])


def test_a_purged_text_of_a_conflict_is_not_kept_again(ana, team, notes, sync):
    fact = ana.capture(KILN, wiki=team).fact
    sync()
    write_note(notes, f"memory/{fact.id}.md", TITLE, id=fact.id)
    old = snapshot(notes)
    ana.forget(fact.id)
    sync()
    ana.forget(ana.list()[0].id, purge=True)
    put_back(notes, old)
    assert (len(sync().problems), ana.list()) == (1, [])


def test_a_new_text_under_a_purged_notes_name_is_named_and_left_alone(ana, notes, sync):
    path = write_note(notes, "Todo.md", "Old")
    sync()
    ana.forget(ana.list()[0].id, purge=True)
    sync()
    for source in (path.read_text() + "New", "New"):
        path.write_text(source)
        assert ([one.name for one in sync().problems], path.read_text()) == (["Todo.md"], source)


@pytest.mark.parametrize("change", [("edit", "New"), ("supersede", "New"), ("forget",)])
def test_an_old_copy_undoes_nothing_but_going_back_travels(ana, there, team, notes, sync, change):
    fact = ana.capture(KILN, wiki=team).fact
    sync(), sync(there)
    old = snapshot(notes)
    getattr(ana, change[0])(fact.id, *change[1:])
    sync(), sync(there)
    new = snapshot(notes)
    for memory in (ana, there):
        put_back(notes, old)
        assert memory.import_file(notes, wiki=team).captured == 0
        assert "old copy" in sync(memory).conflicts[0].reason
        assert (texts(memory.list()), snapshot(notes)) == (list(change[1:]), new)
    ana.edit(fact.id, KILN) if change[0] == "edit" else ana.restore(fact.id)
    assert sync().conflicts == sync(there).conflicts == ()
    put_back(notes, new)
    sync(there)
    assert KILN in texts(there.list())


def test_a_restore_travels_to_a_new_clone(ana, there, team, notes, sync, tmp_path):
    fact = ana.capture(KILN, wiki=team).fact
    for step in (ana.verify, ana.forget):
        step(fact.id)
        sync(), sync(there)
    ana.restore(fact.id)
    sync()
    sync(there, shutil.copytree(notes, tmp_path / "clone"))
    assert texts(there.list()) == [KILN]


def test_an_edit_of_an_old_copy_goes_to_review_and_going_back_by_hand_counts(
    ana, team, notes, sync
):
    fact = ana.capture("The rent is 900", wiki=team).fact
    sync()
    path = notes / "memory" / f"{fact.id}.md"
    stale = path.read_text()
    ana.edit(fact.id, "The rent is 950")
    sync()
    path.write_text(stale.rstrip() + " a month")
    sync()
    assert (texts(ana.list()), len(ana.review())) == (
        ["The rent is 950", "The rent is 900 a month"],
        1,
    )
    ana.supersede(fact.id, "The rent is 990")
    sync()
    path.write_text(path.read_text().replace("status: superseded", "status: active"))
    assert (sync().conflicts, ana.show(fact.id).fact.status) == ((), "active")


@pytest.mark.parametrize(
    ("other", "options"),
    [
        (KILN + ".", {}),
        ("On Fridays the kiln is serviced", {"metric": "token-jaccard", "curator": "threshold"}),
    ],
)
def test_an_undo_in_the_folder_travels(ana, there, notes, sync, other, options):
    write_note(notes, "memory/a.md", KILN)
    write_note(notes, "memory/b.md", other)
    sync(), sync(there)
    run = ana.consolidate(notes=notes, **options).run_id
    sync(), sync(there)
    assert len(there.list()) == 1
    ana.undo(run, notes=notes)
    sync()
    shutil.rmtree(notes / ".mwe")
    assert (sync(there).conflicts, len(ana.list()), len(there.list())) == ((), 2, 2)


def test_importing_again_does_not_bring_back_a_skipped_twin(ana, notes):
    for name in "ab":
        write_note(notes, f"memory/{name}.md", KILN)
    ana.import_file(notes)
    ana.supersede(ana.list()[0].id, "On Mondays")
    assert (ana.import_file(notes).captured, texts(ana.list())) == (0, ["On Mondays"])


@pytest.mark.parametrize("change", ["supersede", "edit"])
def test_a_note_is_retired_when_its_correction_is_withheld(ana, notes, change):
    ana.share_wiki("ana", ["user:ben"])
    fact = ana.capture("Fired at 1200").fact
    ana.sync(notes)
    ana.share_wiki("ana", ["user:cleo"])
    new = getattr(ana, change)(fact.id, "Fired at 1260").fact_id
    assert [ana.sync(notes).sent for _ in range(2)] == [1, 0]
    (data,) = snapshot(notes).values()
    assert (b"status: superseded" in data, b"1260" in data) == (True, False)
    ana.share(new, allow=["user:cleo"])
    assert (ana.sync(notes).conflicts, texts(ana.list())) == ((), ["Fired at 1260"])
    current = [data for data in snapshot(notes).values() if b"status: active" in data]
    assert [b"1260" in data for data in current] == [True]
    assert (f"superseded_by: {new}".encode() in b"".join(snapshot(notes).values())) == (
        change == "supersede"
    )


def test_ceasing_to_share_the_wiki_empties_no_note(ana, notes):
    ana.share_wiki("ana", ["user:ben", "user:cleo"])
    ana.capture(KILN)
    ana.sync(notes)
    before = snapshot(notes)
    for step in ({"revoke": ["ben"]}, {"revoke": ["cleo"]}, {"allow": ["user:ben"]}):
        ana.share_wiki("ana", **step)
        assert (ana.sync(notes, private=True).problems, snapshot(notes)) == ((), before)


def test_going_private_empties_the_note_but_leaving_the_group_does_not(ana, ben, team, notes, sync):
    secret = ana.capture(TITLE, wiki=team).fact_id
    ben.capture(KILN, wiki=team)
    sync()
    ana.share(secret, private=True)
    ana.remove_from_group(team, ["ben"])
    assert (sync().sent, files_with(b"diabetes", notes)) == (1, [])
    assert len(files_with(KILN.encode(), notes)) == 1


def test_a_skipped_text_that_becomes_a_fact_goes_out(ana, ben, team, notes, sync):
    first = ana.capture(KILN, wiki=team).fact_id
    ben.capture(KILN, wiki=team)
    sync()
    ana.share(first, private=True)
    sync()
    assert [path.stem for path in files_with(KILN.encode(), notes)] == [ben.list()[0].id]


def test_a_restore_travels_though_its_successor_never_did(ana, there, team, sync):
    fact = ana.capture(KILN, wiki=team).fact
    sync(), sync(there)
    ana.forget(ana.supersede(fact.id, "A slip").fact_id)
    sync(), sync(there)
    ana.restore(fact.id)
    sync(), sync(there)
    assert texts(there.list()) == [KILN]


def test_an_import_names_a_note_that_was_retired_after_it_came_in(ana, notes):
    for status in ("active", "superseded"):
        write_note(notes, "memory/a.md", KILN, status=status)
        result = ana.import_file(notes)
    assert [one.path for one in result.refusals] == ["memory/a.md"]


@pytest.mark.parametrize("change", [("edit", "Rent 950"), ("supersede", "Rent 990"), ("verify",)])
@pytest.mark.parametrize("restores", [0, 2])
def test_git_merges_a_note_however_often_one_side_synced(
    ana, there, team, notes, sync, tmp_path, change, restores
):
    fact = ana.capture("Rent 900", wiki=team).fact
    sync()
    base, clone = (shutil.copytree(notes, tmp_path / name) for name in ("base", "clone"))
    sync(there, clone)
    for step in (ana.forget, ana.restore) * restores:
        step(fact.id)
        sync()
    for text in ("Rent 940", "Rent 950"):
        ana.edit(fact.id, text)
        sync()
    getattr(there, change[0])(there.list()[0].id, *change[1:])
    sync(there, clone)
    ours, older, theirs = (one / "memory" / f"{fact.id}.md" for one in (clone, base, notes))
    if change[0] == "edit" and not restores:
        assert ours.read_bytes() == theirs.read_bytes()
    subprocess.run(["git", "merge-file", ours, older, theirs], check=True)
    put_back(notes, snapshot(clone))
    assert sync().conflicts == sync(there, clone).conflicts == ()
    current = "Rent 990" if change[0] == "supersede" else "Rent 950"
    assert texts(ana.list()) == texts(there.list()) == [current]


def test_a_stale_editor_does_not_undo_what_was_typed_into_the_note(ana, team, notes, sync):
    path = write_note(notes, "memory/a.md", "The rent is 900")
    sync()
    for text in ("The rent is 950", "The rent is 900 a month"):
        write_note(notes, "memory/a.md", text)
        sync()
    assert (texts(ana.list())[0], len(ana.review())) == ("The rent is 950", 1)
    assert path.read_text().endswith("The rent is 950\n")


def test_every_edit_travels_though_it_is_like_an_earlier_text(ana, there, team, sync):
    fact = ana.capture("Rent 900", wiki=team).fact
    sync()
    for text in ("Rent 940", "Rent 950", "Rent 940 a month", "Rent 950", "Rent 940", "Rent 950"):
        ana.edit(fact.id, text)
        assert (sync().conflicts, sync(there).conflicts, texts(there.list())) == ((), (), [text])
    there.edit(there.list()[0].id, "Rent 900")
    assert (sync(there).conflicts, sync().conflicts, texts(ana.list())) == ((), (), ["Rent 900"])


def test_a_formatter_changes_no_fact_but_an_edit_of_markup_travels(ana, there, team, notes, sync):
    text = "Exports go in __init__.py"
    fact = ana.capture(text, wiki=team).fact
    ana.edit(fact.id, text := f"{text} now")
    sync(), sync(there)
    path = notes / "memory" / f"{fact.id}.md"
    for _ in range(2):
        path.write_text(path.read_text().replace("__init__", "**init**"))
        assert "formatter" in sync().conflicts[0].reason
        assert (sync(there).conflicts, len(ana.review())) == ((), 1)
        assert texts(ana.list()) == texts(there.list()) == [text]
    path.write_text(path.read_text().replace("\nExports go", "\nExports\ngo"))
    assert (sync().sent, texts(ana.list())) == (0, [text])
    ana.edit(fact.id, text := "Exports go in `__init__.py` now")
    assert (sync().conflicts, sync(there).conflicts, texts(there.list())) == ((), (), [text])


def test_sharing_a_wiki_leaves_out_private_history_and_conflicts(ana, ben, notes, tmp_path):
    write_note(tmp_path / "old", "memory/a.md", TITLE, status="superseded")
    ana.import_file(tmp_path / "old", private=True)
    fact = ana.capture("Rent 900", private=True).fact
    ana.sync(notes, private=True)
    ana.edit(fact.id, "Rent 950")
    write_note(notes, f"memory/{fact.id}.md", "Rent 990", id=fact.id)
    ana.sync(notes, private=True)
    ana.share_wiki("ana", ["user:ben"], existing=True)
    assert (len(ana.list(all=True)), ben.list(all=True)) == (3, [])


@pytest.mark.parametrize("first", ["import", "sync"])
@pytest.mark.parametrize("then", ["import", "sync"])
@pytest.mark.parametrize("purge", [True, False])
def test_a_second_file_of_its_name_brings_no_note_back(ana, team, notes, sync, first, then, purge):
    routes = {"sync": sync, "import": lambda: ana.import_file(notes, wiki=team)}
    write_note(notes, "memory/a/Flat.md", "The rent is 900")
    routes[first]()
    (fact,) = ana.list()
    ana.forget(fact.id, purge=True) if purge else ana.supersede(fact.id, "The rent is 950")
    write_note(notes, "memory/b/Flat.md", "On the third floor")
    for _ in range(2):
        routes[then]()
        current = [] if purge else ["The rent is 950", "Flat\n\nOn the third floor"]
        assert texts(ana.list()) == current


def test_a_change_travels_between_machines_that_gave_a_note_other_ids(ana, there, notes, sync):
    write_note(notes, "memory/a/Flat.md", "The rent is 900")
    sync()
    write_note(notes, "memory/b/Flat.md", "On the third floor")
    sync(), sync(there)
    there.forget(there.list()[0].id)
    sync(there), sync()
    assert (texts(ana.list()), len(snapshot(notes))) == (["Flat\n\nOn the third floor"], 2)


def test_an_import_refuses_by_name_a_file_named_as_a_purged_one(ana, team, notes):
    write_note(notes, "todo.md", TITLE)
    ana.import_file(notes)
    ana.forget(ana.list()[0].id, purge=True)
    write_note(notes, "todo.md", "Buy milk")
    assert [one.path for one in ana.import_file(notes, wiki=team).refusals] == ["todo.md"]
