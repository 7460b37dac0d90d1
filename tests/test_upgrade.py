"""The released store meets a later release: a copy of `mwe_sql` with one more migration."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from mwe_core import Memory, StoreError
from mwe_core.testing.samples import EVERYTHING
from mwe_sql.schema import REVISION
from released.unpack import assert_holds_the_archive, unpack
from released.write import Words
from support import ROOT, at_once, start

pytestmark = pytest.mark.slow

# Half-way, every text is spoilt. Run twice, it would fail to make its table.
MIGRATION = f'''
import os
from alembic import op

revision, down_revision = "later", "{REVISION}"

def upgrade():
    op.execute("CREATE TABLE upgraded (facts INTEGER)")
    op.execute("UPDATE facts SET text = '?' || text")
    if "HALF_WAY" in os.environ:
        print("half-way", flush=True)
        input()
    op.execute("UPDATE facts SET text = substr(text, 2)")
    op.execute("INSERT INTO upgraded SELECT count(*) FROM facts")
'''
PAUSING = "os.environ['HALF_WAY'] = '1'; "
LISTING = "print(*sorted(fact.text[0] for fact in memory.list()), sep='')"


@pytest.fixture
def older(request, store_name, home, tmp_path, monkeypatch):
    """This process is the older release, and those that it starts are the later one."""
    unpack(request, store_name, tmp_path)
    package = shutil.copytree(ROOT / "plugins" / "mwe_sql", tmp_path / "later" / "mwe_sql")
    (package / "migrations" / "versions" / "later.py").write_text(MIGRATION)
    with (package / "schema.py").open("a") as schema:
        schema.write("REVISION = 'later'\n")
    monkeypatch.setenv("PYTHONPATH", str(package.parent), prepend=os.pathsep)
    with Memory.open(home, embedder=Words()) as memory:
        yield memory


@pytest.fixture
def listing(older):
    return "".join(sorted(fact.text[0] for fact in older.list()))


@pytest.fixture
def sql(request, store_name, home):
    def run(statement):
        if store_name == "postgres":
            url = os.environ["MWE_STORE"] + "&options=-csearch_path%3Dmwe"
            return request.getfixturevalue("postgres").run(statement, url)
        with closing(sqlite3.connect(home / "mwe.db")) as connection, connection:
            return connection.execute(statement).fetchall()

    return run


def test_two_processes_that_start_at_once_upgrade_it_once(older, listing, sql, store_name):
    assert at_once(LISTING, 2) == [listing] * 2
    assert sql("SELECT version_num, facts FROM alembic_version, upgraded") == [("later", 37)]
    sql(f"UPDATE alembic_version SET version_num = '{REVISION}'")  # To look at what it left.
    assert_holds_the_archive(older, store_name)


def test_a_killed_upgrade_leaves_the_store_as_it_was(older, listing, store_name):
    with start(PAUSING + LISTING) as upgrading:
        assert upgrading.stdout.readline() == "half-way\n"
        upgrading.kill()
    assert_holds_the_archive(older, store_name)
    assert older.doctor() == []
    assert start(LISTING).communicate()[0].strip() == listing


def test_a_process_that_waits_for_an_upgrade_takes_over_if_it_is_killed(listing):
    with start(PAUSING + LISTING) as upgrading:
        assert upgrading.stdout.readline() == "half-way\n"
        waiting = start("import mwe_sql.migrations; print(flush=True); " + LISTING)
        waiting.stdout.readline()
        upgrading.kill()
    assert waiting.communicate()[0].strip() == listing


def test_an_older_process_neither_reads_nor_writes_the_upgraded_store(older, open_store, sql):
    with closing(open_store()) as writer:
        with writer.reading() as reading:
            assert reading.count(EVERYTHING) == 37
        older.list()
        start("memory.list()").communicate()
        with pytest.raises(StoreError, match="newer release"), writer.writing():
            pytest.fail("It got a transaction.")
    for _ in range(2):  # On the connection that it had, and on a new one.
        with pytest.raises(StoreError, match="newer release"):
            older.list()
    assert sql("SELECT version_num FROM alembic_version") == [("later",)]
