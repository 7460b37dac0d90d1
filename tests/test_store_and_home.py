"""A store that is shared, lost or replaced, and what a slow reader or an observer gets of one."""

import io
import json
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from mwe_core import AccessDenied, Memory, StoreError, WikiError
from mwe_core.seams import hookimpl
from mwe_core.testing.samples import EVERYTHING, fact
from mwe_sqlite.store import SqliteStore
from support import KILN, page_of, regions, snapshot, texts

SECRET = "I see a lawyer on Monday"


def archive(memory, **options):
    memory.export(stream := io.BytesIO(), **options)
    return stream.getvalue()


def rendered(memory):
    memory.upkeep()
    return [text for _, text in regions(memory)]


def test_a_store_given_as_an_object_is_shared_even_if_it_is_in_the_home(open_store, home, tmp_path):
    with closing(open_store()) as store:
        Memory.open(tmp_path / "other", user="ana", store=store).capture(SECRET)
        assert rendered(Memory.open(home, user="ben", store=store)) == []
        assert rendered(Memory.open(tmp_path / "third", user="ben", store=store)) == []


@pytest.mark.parametrize(("says", "expected"), [({}, []), ({"shared": False}, [SECRET])])
def test_a_plugins_store_is_shared_unless_it_says_otherwise(tmp_path, says, expected):
    kind = type("Store", (SqliteStore,), says)

    class Plugin:
        @hookimpl
        def mwe_stores(self):
            return {"plain": lambda setup: kind(tmp_path / "db")}

    for user in ("ana", "ben"):
        with Memory.open(tmp_path / user, user=user, store="plain", plugins=[Plugin()]) as memory:
            if user == "ana":
                memory.capture(SECRET)
            else:
                assert rendered(memory) == expected


@pytest.mark.sqlite_only
def test_only_a_homes_own_database_is_rendered_for_everyone(ana, ben, tmp_path):
    ana.capture(SECRET)
    page_of(ana).unlink()
    assert rendered(ben) == [SECRET]
    (tmp_path / "linked").mkdir()
    (tmp_path / "linked" / "mwe.db").symlink_to(ana.home / "mwe.db")
    with Memory.open(tmp_path / "linked", user="ben") as linked:
        assert rendered(linked) == []


@pytest.mark.sqlite_only
def test_importing_ones_own_export_brings_nobody_elses_facts_to_the_home(ana, ben, tmp_path):
    ben.share_wiki("ben", ["user:ana"])
    ben.capture(KILN)
    url = f"sqlite:///{tmp_path / 'shared.db'}"
    with (
        Memory.open(tmp_path / "anas", store=url) as anas,
        Memory.open(tmp_path / "bens", store=url, user="ben") as bens,
    ):
        anas.import_file(io.BytesIO(archive(ana)), format="archive")
        bens.capture(SECRET, private=True)
        assert rendered(anas) == [KILN]


@pytest.mark.sqlite_only
def test_a_former_members_home_cannot_edit_the_teams_fact(tmp_path):
    url = f"sqlite:///{tmp_path / 'shared.db'}"
    with (
        Memory.open(tmp_path / "anas", store=url) as ana,
        Memory.open(tmp_path / "bens", store=url, user="ben") as ben,
    ):
        ana.add_to_group("team", ["ana", "ben"])
        ana.share_wiki("team", ["user:cleo"])
        ben.capture(KILN, wiki="team")
        ana.remove_from_group("team", ["ben"])
        page = page_of(ben, wiki="team")
        page.write_text(page.read_text().replace("Fridays", "Mondays"))
        ben.as_user("cleo").upkeep()  # A guest, who reads the fact and may not change it.
        assert texts(ana.list()) == [KILN]


@pytest.fixture(params=["removed", "emptied"])
def lose(request, store_name, home):
    """Loses the store, and returns a function that tells whether it is still absent."""

    def on_sqlite():
        if request.param == "emptied":
            (home / "mwe.db").write_bytes(b"")
            return lambda: (home / "mwe.db").read_bytes() == b""
        for path in home.glob("mwe.db*"):
            path.unlink()
        return lambda: not any(home.glob("mwe.db*"))

    def on_postgres():
        server, url = request.getfixturevalue("postgres"), os.environ["MWE_STORE"]
        server.run("DROP SCHEMA mwe CASCADE", url)
        if request.param == "emptied":
            server.run("CREATE SCHEMA mwe", url)
        return lambda: not server.run("SELECT FROM pg_tables WHERE schemaname = 'mwe'", url)

    return on_sqlite if store_name == "sqlite" else on_postgres


def test_every_command_says_that_the_store_is_missing(mwe, home, lose, tmp_path):
    mwe("capture", KILN)
    mwe("export", tmp_path / "all.jsonl", "--all")
    (home / ".mwe" / "stored").unlink()  # As in a home of the first release.
    is_absent, pages = lose(), snapshot(home)
    for command in [
        *(["list"], ["search", "kiln"], ["status"], ["upkeep"], ["doctor", "--fix"], ["export"]),
        *(["capture", "Pay"], ["ingest", "Pay"], ["reindex"], ["consolidate"], ["token", "create"]),
        *(["group", "add", "team", "ana"], ["backup", tmp_path / "b"], ["read", "inbox.md"]),
    ]:
        run = mwe(*command)
        assert (run.code, "store is missing" in run.err, "backup" in run.err) == (1, True, True)
    assert (is_absent(), snapshot(home)) == (True, pages)
    assert mwe("import", tmp_path / "all.jsonl").code == 0
    assert (KILN in mwe("list").out, mwe("doctor").code) == (True, 0)


def test_a_text_newer_than_the_archive_that_brings_the_store_back_goes_to_review(
    mwe, lose, tmp_path
):
    rent = mwe("capture", "The rent is 900", "--json").json["fact_id"]
    mwe("export", tmp_path / "all.jsonl", "--all")
    mwe("edit", rent, "The rent is 950")
    lose()
    assert (mwe("import", tmp_path / "all.jsonl").code, mwe("upkeep").code) == (0, 0)
    assert ("is 900" in mwe("list").out, mwe("review").out.count("950")) == (True, 1)


def test_a_home_that_has_stored_no_fact_may_change_its_store(mwe, monkeypatch):
    assert (mwe("reindex").code, mwe("wiki", "create", "plans").code) == (0, 0)
    monkeypatch.delenv("MWE_STORE", raising=False)
    mwe("config", "store", "sqlite:///new.db")
    assert mwe("capture", KILN).code == 0


def test_a_home_with_no_pages_misses_its_store_too_until_it_is_moved_aside(mwe, home, lose):
    mwe("ingest", KILN)
    lose()
    assert "store is missing" in mwe("list").err
    home.rename(home.with_name("old"))
    assert mwe("capture", "Pay the rent").code == 0


def test_an_open_memory_says_that_its_store_is_missing(ana, lose):
    ana.capture(KILN)
    ana.list()
    is_absent = lose()
    for call in (ana.list, ana.tokens.create, lambda: ana.capture("Pay the rent")):
        with pytest.raises(StoreError, match=r"is missing.*backup"):
            call()
    ana.close()
    assert is_absent()


@pytest.mark.postgres_only
def test_a_dropped_database_is_missing(postgres, mwe, monkeypatch):
    with postgres.database() as url:
        monkeypatch.setenv("MWE_STORE", url)
        mwe("capture", KILN)
    assert "is missing" in mwe("list").err


def test_a_home_moves_to_a_new_store_by_export_and_import(mwe, tmp_path, monkeypatch):
    mwe("capture", KILN)
    mwe("export", tmp_path / "all.jsonl", "--all")
    monkeypatch.delenv("MWE_STORE", raising=False)
    assert mwe("config", "store", "sqlite:///new.db").code == 0
    assert "store is missing" in mwe("capture", "Pay the rent").err
    assert mwe("import", tmp_path / "all.jsonl").code == 0
    assert (KILN in mwe("list").out, mwe("doctor").code) == (True, 0)


def swap_homes(home, saved):
    home.rename(home.with_name("old"))
    saved.rename(home)


def swap_files(home, saved):
    """It leaves the old file's log beside the new one."""
    (saved / "mwe.db").replace(home / "mwe.db")


def copy_back(home, saved):
    shutil.rmtree(home)
    shutil.copytree(saved, home)


@pytest.mark.sqlite_only
@pytest.mark.parametrize("restore", [swap_homes, swap_files, copy_back])
def test_an_open_memory_follows_a_restored_backup(ana, home, tmp_path, restore):
    ana.capture("Order clay")
    ana.backup(tmp_path / "saved")
    ana.capture(KILN)
    restore(home, tmp_path / "saved")
    assert texts(ana.list()) == ["Order clay"]
    assert [ana.capture(text).action for text in (KILN, "Order clay")] == ["captured", "skipped"]
    ana.close()
    with Memory.open(home) as again:
        assert texts(again.list()) == ["Order clay", KILN]
        assert [one for one in again.doctor() if one.area != "pages"] == []


@pytest.mark.sqlite_only
def test_a_file_that_is_moved_away_and_back_loses_nothing(ana, home):
    ana.capture("Order clay")
    (home / "mwe.db").rename(home / "aside.db")
    with pytest.raises(StoreError, match="is missing"):
        ana.capture(KILN)
    (home / "aside.db").rename(home / "mwe.db")
    assert texts(ana.list()) == ["Order clay"]


@pytest.mark.sqlite_only
@pytest.mark.parametrize("name", ["mwe.db", "mwe.db-wal"])
def test_a_write_to_a_file_that_has_just_gone_is_not_acknowledged(open_store, home, name):
    with (
        closing(open_store()) as store,
        pytest.raises(StoreError, match="moved or replaced"),
        store.writing() as writing,
    ):
        writing.add_facts([fact()])
        (home / name).unlink()


def test_a_stalled_export_holds_up_neither_a_writer_nor_a_purge(ana):
    doomed, purges = ana.capture(SECRET).fact_id, []

    class Stalled(io.BytesIO):
        def write(self, data):
            if not purges:
                purges.append(ana.forget(doomed, purge=True))
                ana.capture(KILN)
            return super().write(data)

    assert ana.export(Stalled()).facts == 1
    assert "purge again" not in " ".join(purges[0].unreached)
    assert not any(SECRET.encode() in path.read_bytes() for path in ana.home.glob("mwe.db*"))


def test_writers_go_on_while_a_purge_waits_for_a_reader(ana, open_store, store_name, monkeypatch):
    """The purge would wait for the reader for good, and the reader waits for the writers."""
    if store_name == "sqlite":
        monkeypatch.setattr("mwe_sqlite.store._SCRUB_WAIT_SECONDS", 600)
    else:
        monkeypatch.setattr("mwe_postgres.scrubbing._WAIT_SECONDS", 600)
        monkeypatch.setattr("mwe_postgres.scrubbing._outwait_readers", lambda connection: True)
    doomed, is_waiting, pause = ana.capture(SECRET).fact_id, threading.Event(), threading.Event()

    def sleep(seconds):
        is_waiting.set()
        pause.wait(seconds)

    monkeypatch.setattr("time.sleep", sleep)
    with closing(open_store()) as store, ThreadPoolExecutor(1) as pool:
        with store.reading() as reading:
            reading.count(EVERYTHING)
            purge = pool.submit(ana.forget, doomed, purge=True)
            assert is_waiting.wait(60)
            for number in range(5):
                ana.capture(f"Crate {number}")
            assert not purge.done()
        assert "purge again" not in " ".join(purge.result().unreached)


@pytest.mark.sqlite_only
def test_a_purge_names_the_file_that_a_reader_holds(ana, open_store, monkeypatch):
    monkeypatch.setattr("mwe_sqlite.store._SCRUB_WAIT_SECONDS", 0)
    doomed = ana.capture(SECRET).fact_id
    with closing(open_store()) as store, store.reading():
        assert "mwe.db, which another process" in " ".join(ana.forget(doomed, purge=True).unreached)
    ana.forget(doomed, purge=True)
    assert not any(SECRET.encode() in path.read_bytes() for path in ana.home.glob("mwe.db*"))


@pytest.mark.parametrize("with_journal", [True, False])
def test_observers_hear_once_of_every_fact_of_an_archive(ana, tmp_path, new_store, with_journal):
    heard = []

    class Observer:
        @hookimpl
        def mwe_observe(self, entries):
            heard.extend(entries)

    ana.supersede(ana.capture("The rent is 900").fact_id, "The rent is 950")
    ana.ingest(KILN)
    lines = archive(ana).splitlines(keepends=True)
    data = b"".join(line for line in lines if with_journal or "entry" not in json.loads(line))
    ids = {record["fact"]["id"] for record in map(json.loads, lines) if "fact" in record}
    with Memory.open(tmp_path / "copy", store=new_store, plugins=[Observer()]) as copy:
        copy.import_file(io.BytesIO(data), format="archive")
        assert ({entry.fact_id for entry in heard}, len(ids)) == (ids, 3)
        heard.clear()
        copy.import_file(io.BytesIO(data), format="archive")
        assert heard == []


@pytest.mark.sqlite_only
def test_an_archive_keeps_the_spelling_of_its_users(ana, tmp_path):
    ana.as_user("cus_AbC").capture(SECRET)
    data = archive(ana, all=True)
    with Memory.open(tmp_path / "copy") as copy:
        copy.import_file(io.BytesIO(data), format="archive")
        with pytest.raises(AccessDenied):
            copy.as_user("cus_abc").list()
    with Memory.open(tmp_path / "other", user="cus_abc") as other:
        other.capture(KILN)
        with pytest.raises(WikiError, match="someone else's"):
            other.import_file(io.BytesIO(data), format="archive")
