"""What commit 4f97790 stored opens whole. released/write.py says what is in it."""

import io
from hashlib import sha256

import pytest

from mwe_core import Memory
from released.unpack import FOLDER, assert_holds_the_archive, recorded, unpack
from released.write import UNFINISHED, Words, reading
from support import ROOT, page_of, snapshot, texts


@pytest.fixture
def read(store_name):
    return recorded(store_name)


@pytest.fixture
def ids(read):
    return read["ids"]


@pytest.fixture
def kept(request, store_name, home):
    """The released home, on the released store."""
    unpack(request, store_name, home.parent)
    with Memory.open(home, embedder=Words()) as memory:
        yield memory


@pytest.fixture(params=["store", "archive"])
def either(request, store_name, home):
    """That, or a new home that has imported the released archive."""
    if request.param == "store":
        yield request.getfixturevalue("kept")
        return
    with Memory.open(home, embedder=Words()) as memory:
        memory.configure("everyone", "true")
        memory.import_file(FOLDER / store_name / "archive.jsonl")
        yield memory


def test_the_initial_migration_is_never_edited():
    """Stores that it made will not run it again. Add a migration instead."""
    source = (ROOT / "plugins/mwe_sql/migrations/versions/initial.py").read_text("utf-8")
    released = "ba48522035a3391ee06109299e2cfde39d85aefaee96221733afff8b50b30831"
    assert sha256(source.encode()).hexdigest() == released


def test_every_record_is_there_and_the_doctor_finds_nothing(either, store_name):
    assert_holds_the_archive(either, store_name)
    assert either.doctor() == []


@pytest.mark.parametrize("user", ["ana", "ben"])
def test_a_user_reads_what_they_read_before(either, read, user):
    now, before = reading(either.as_user(user)), read["users"][user]
    assert now | {"tokens": []} == before | {"tokens": []}  # An archive holds none.


def test_those_who_lost_access_keep_their_own_texts_and_gain_none(either, read, ids):
    for user, own in [("cleo", "by_guest"), ("dan", "by_former_member")]:
        now, before = reading(either.as_user(user)), read["users"][user]
        assert ids[own] in now["current"]
        assert now["all"].items() <= before["all"].items()
        assert (now["wikis"], now["groups"]) == (before["wikis"], before["groups"])


def test_those_who_had_lost_access_read_no_new_text(either, ids):
    """The release left them on the facts."""
    for wiki in ("team", "studio"):
        for number, fact in enumerate(either.list(wiki=wiki)):
            if fact.owner in ("user:ana", "group:team"):
                either.edit(fact.id, f"Zebra {number}")
    seen = {
        user: repr(either.as_user(user).list()).count("Zebra") for user in ("ben", "cleo", "dan")
    }
    assert (seen["ben"] > 3, seen["cleo"], seen["dan"]) == (True, 0, 0)


def test_revoking_again_takes_a_former_guest_off_the_facts(either, ids):
    either.share_wiki("studio", revoke=["cleo"])
    assert [fact.id for fact in either.as_user("cleo").list(wiki="studio")] == [ids["by_guest"]]


def test_pages_keep_their_prose_and_links(either, read):
    assert {page: either.read(page).text for page in read["pages"]} == read["pages"]
    assert [one.page for one in either.backlinks("people")] == ["van.md"]


def test_a_repeat_is_still_skipped(either, ids):
    """The first has its keys in a block, and the second among the recent ones."""
    assert either.capture("order white clay.").matched_fact_id == ids["edited"]
    assert either.capture("keep 6 spare shelves.").matched_fact_id == ids["newer"]


def test_what_was_retired_can_be_put_back(either, ids):
    assert len(either.undo("last").restored) == 1
    assert either.restore(ids["forgotten"]).fact.text == "Call the plumber"
    assert either.restore(ids["superseded"]).fact.valid_to is None
    assert either.as_user("ben").restore(ids["skipped"]).fact.status == "active"
    assert either.consolidate(wiki="ana").superseded == ()
    assert either.doctor() == []


def test_upkeep_promotes_the_buffer_and_changes_nothing_else(either, ids):
    before = set(texts(either.list()))
    tended = either.upkeep()
    assert (tended.promoted, tended.edited, tended.forgotten, tended.to_review) == (2, 0, 0, 0)
    promoted = {"The boiler was replaced", "The fair is in June"}
    assert set(texts(either.list())) == before - {"The fair is in May"} | promoted
    assert either.show(ids["hinted"]).fact.superseded_by == ids["staged_with_hint"]


def test_a_held_page_edit_can_be_taken(either, ids):
    (pair,) = either.review(about=ids["held"])
    either.resolve(pair.a, pair.b, "supersede")
    assert texts(either.read("van.md").facts) == ["The van is red"]


def test_the_record_of_renders_tells_a_deletion_by_hand(kept, ids):
    page = page_of(kept)
    lines = page.read_text("utf-8").splitlines(keepends=True)
    page.write_text("".join(line for line in lines if ids["older"] not in line), "utf-8")
    assert kept.upkeep().forgotten == 1


def test_the_token_works(kept, read):
    assert kept.tokens.user_of(read["token"]) == "ben"
    assert reading(kept.as_user("ben"))["tokens"] == read["users"]["ben"]["tokens"]


def test_an_import_that_was_cut_short_is_not_doubled(kept):
    again = kept.import_file(io.StringIO(UNFINISHED), format="lines", dedup=False)
    assert (again.captured, again.skipped) == (0, 2)


def test_a_sync_goes_on_from_its_state(kept, ids, tmp_path):
    """Without the state, the changed note would count as changed on both sides."""
    notes = tmp_path / "notes"
    (note,) = (path for path in notes.rglob("*.md") if ids["kiln"] in path.read_text("utf-8"))
    note.write_text(note.read_text("utf-8").replace("Fridays", "Mondays"), "utf-8")
    synced = kept.sync(notes, wiki="team")
    assert (synced.received, synced.conflicts, synced.problems) == (1, (), ())
    assert kept.show(ids["kiln"]).fact.text == "The kiln is serviced on Mondays"
    before = snapshot(notes)
    assert (kept.sync(notes, wiki="team").received, snapshot(notes)) == (0, before)


@pytest.mark.sqlite_only
def test_a_notes_folder_keeps_its_decisions_and_its_run(kept, tmp_path):
    notes = tmp_path / "notes"
    assert kept.review(notes=notes) == []
    assert kept.undo("last", notes=notes).restored == ("glaze-a",)
