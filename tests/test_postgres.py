"""What only the Postgres store has to get right. The rest of the suite runs on it as well."""

import os
import sys
import traceback
from contextlib import closing

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import NullPool, create_engine

from mwe_core import InvalidInput, Memory, PluginError, StoreError
from mwe_core.testing.samples import EVERYTHING, fact, unit_vectors
from mwe_postgres.address import Address
from mwe_sql import schema
from mwe_sql.database import Link
from support import KILN, WordCounts, at_once, import_lines, start, texts

pytestmark = pytest.mark.postgres_only

HNSW_INDEXES = "SELECT indexname FROM pg_indexes WHERE indexdef LIKE '%USING hnsw%'"


@pytest.fixture
def sql(postgres, store_name):
    """Runs a statement in the test's database."""
    return lambda statement: postgres.run(statement, os.environ["MWE_STORE"])


@pytest.fixture
def untouched(postgres, store_name, monkeypatch):
    """The test's database has never been used."""
    with postgres.database() as url:
        monkeypatch.setenv("MWE_STORE", url)
        yield url


@pytest.fixture
def pgvector(sql):
    if not sql("SELECT FROM pg_extension WHERE extname = 'vector'"):
        refuse = pytest.fail if os.environ.get("TEST_POSTGRES_REQUIRED") else pytest.skip
        refuse("pgvector is not installed.")


def test_the_migrations_build_the_schema():
    url = os.environ["MWE_STORE"].replace("postgresql:", "postgresql+psycopg:")
    engine = create_engine(url, poolclass=NullPool, connect_args={"options": "-csearch_path=mwe"})
    with engine.connect() as connection:
        options = {"include_name": lambda name, kind, parents: name != "facts_by_term"}
        context = MigrationContext.configure(connection, opts=options)
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg"])
def test_one_url_chooses_it(home, sql, scheme):
    with Memory.open(home, store=os.environ["MWE_STORE"].replace("postgresql", scheme)) as memory:
        memory.capture(KILN)
    assert sql("SELECT text FROM mwe.facts") == [(KILN,)]
    assert not (home / "mwe.db").exists()


def test_reading_creates_nothing_and_notices_the_first_write(untouched, ana, sql):
    assert (ana.list(), ana.search("kiln"), ana.status().counts["active"]) == ([], [], 0)
    assert sql("SELECT to_regnamespace('mwe'), to_regtype('vector')") == [(None, None)]
    assert start(f"memory.capture({KILN!r})").wait() == 0
    assert texts(ana.search("kiln")) == [KILN]


def test_several_homes_make_the_store_at_once(untouched, home):
    code = f"print(Memory.open({str(home)!r} + sys.argv[1]).capture({KILN!r}).action)"
    assert sorted(at_once(code, 4)) == ["captured", "skipped", "skipped", "skipped"]


def test_the_tables_of_another_program_are_left_alone(untouched, ana, sql):
    sql("CREATE TABLE facts AS SELECT 1; CREATE TABLE alembic_version AS SELECT 'x' version_num")
    ana.capture(KILN)
    assert texts(ana.list()) == [KILN]
    assert sql("SELECT * FROM facts, alembic_version") == [(1, "x")]


def test_a_store_from_a_newer_release_is_refused(ana, sql):
    sql("UPDATE mwe.alembic_version SET version_num = '9999'")
    with pytest.raises(StoreError, match="newer release"):
        ana.capture(KILN)
    assert sql("SELECT count(*) FROM mwe.facts") == [(0,)]


def test_a_database_that_is_not_utf8_is_refused(postgres, home):
    with (
        postgres.database(options="ENCODING 'LATIN1'") as url,
        Memory.open(home, store=url) as memory,
        pytest.raises(StoreError, match="UTF8"),
    ):
        memory.capture(KILN)


def test_a_role_that_owns_only_the_schema_can_do_everything(postgres, untouched, home, sql):
    sql("CREATE ROLE modest LOGIN; CREATE SCHEMA mwe AUTHORIZATION modest")
    url = untouched.replace("tester@", "modest@")
    with Memory.open(home, store=url, embedder=WordCounts()) as memory:
        purged = memory.forget(memory.capture(KILN).fact_id, purge=True)
    assert [place for place in purged.unreached if "old rows" in place] == []
    assert sql(HNSW_INDEXES) == []


def test_search_scores_equal_those_of_sqlite(ana, tmp_path):
    words = ["kiln", "glaze", "Café", "盘点库存", "firing", "fired", "the", "C++", "x" * 90]
    random = np.random.default_rng(0)
    lines = [" ".join(random.choice(words, random.integers(1, 9))) for _ in range(100)]
    with Memory.open(tmp_path / "local", store="sqlite") as local:
        for memory in (ana, local):
            import_lines(memory, [*lines, "kiln " * 500], dedup=False)
        for query in (*words, "cafe fire kiln", "盘点 glaze"):
            ours, theirs = (
                [(hit.fact.text, hit.score) for hit in memory.search(query, limit=30)]
                for memory in (ana, local)
            )
            assert ours == theirs != []


def test_a_capture_waits_for_the_server_few_times(ana, monkeypatch):
    ana.capture("First")
    waits, run = [], Link.run

    def counted(link, build, /, *shape, **given):
        waits.append(link.flavour.compiled(build, shape).gives_rows)
        return run(link, build, *shape, **given)

    monkeypatch.setattr(Link, "run", counted)
    ana.capture(KILN)
    assert 0 < sum(waits) <= 8  # And for the lock, and the end of each of two transactions.


def test_a_restart_is_one_clear_error(postgres, ana, open_store, caplog):
    ana.capture("First")
    with closing(open_store()) as store:
        with store.reading(), store.reading():  # Now it keeps two connections.
            pass
        postgres.stop()
        try:
            with pytest.raises(StoreError, match=r"was lost.*Try again"):
                ana.list()
            with pytest.raises(StoreError, match="Cannot connect"):
                ana.list()
        finally:
            postgres.start()
        with pytest.raises(StoreError, match="was lost"), store.writing():
            pass
        with store.reading() as reading:
            assert reading.count(EVERYTHING) == 1
    assert ana.capture(KILN).action == "captured"
    assert caplog.text == ""


def test_a_write_whose_connection_drops_is_undone(open_store, sql):
    drop = "SELECT pg_terminate_backend(pid, 9000) FROM pg_locks WHERE locktype = 'advisory'"
    with closing(open_store()) as store:
        with pytest.raises(StoreError, match="was lost"), store.writing() as writing:
            writing.add_facts([fact()])
            sql(drop)
        with pytest.raises(StoreError, match="was lost"), store.sole_pass():
            sql(drop)
        with store.sole_pass() as had, store.writing() as writing:
            assert (had, writing.count(EVERYTHING)) == (True, 0)


def test_a_failed_statement_undoes_its_transaction_and_no_other(open_store):
    one = fact()
    with closing(open_store()) as store:
        for _ in range(8):  # Often enough for the driver to prepare the statements.
            with pytest.raises(StoreError, match="duplicate key"), store.writing() as writing:
                writing.add_facts([one, one])
                writing.put_record("space", "key", 1)
        with store.writing() as writing:
            writing.add_facts([one])
            assert (writing.facts(EVERYTHING), writing.records("space")) == ([one], {})


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://guarded:{secret}@/postgres?host={folder}",
        "postgresql://guarded@/postgres?host={folder}&password={secret}",
        "postgresql://tester:{secret}@/absent?host={folder}",
        "postgresql://tester:{secret}@/postgres?host={folder}/absent",
        "postgresql://tester:{secret}@/postgres?host={folder}&sslmode=odd",
        "postgresql://tester:{secret}@/postgres?host={folder}&odd=1",
        "postgresql://tester:{secret}%zz@/postgres?host={folder}",
        "postgresql://tester:{secret}\udc80@/postgres?host={folder}",
        "postgresql://tester:x@{secret}@/postgres?host={folder}",
        "postgresql://tester:1/{secret}@/postgres?host={folder}",
        "postgresql://tester:{secret}/postgres?host={folder}",
        "postgresql://tester@/postgres?host={folder}&password=x&{secret}",
        "postgresql:tester:{secret}",
    ],
)
def test_no_error_shows_the_password(postgres, home, mwe, monkeypatch, url):
    secret = "hunter2"
    url = url.format(secret=secret, folder=postgres.data.parent)
    monkeypatch.setenv("MWE_STORE", url)
    monkeypatch.setenv("PGHOST", str(postgres.data.parent))  # However the URL is misread.
    with Memory.open(home) as memory, pytest.raises((StoreError, InvalidInput)) as caught:
        memory.capture(KILN)
    assert (caught.value.__cause__, caught.value.__context__) == (None, None)
    shown = "".join(traceback.format_exception(caught.value)) + repr(caught.value)
    run = mwe("list")
    assert run.code == 1
    assert secret not in shown + run.out + run.err


def test_a_right_password_works_and_is_not_shown(postgres, mwe, monkeypatch, sql):
    sql("CREATE ROLE guarded LOGIN SUPERUSER PASSWORD 'hunter2@/'")
    monkeypatch.setenv(
        "MWE_STORE", os.environ["MWE_STORE"].replace("tester@", "guarded:hunter2%40%2F@")
    )
    runs = [mwe("capture", KILN), mwe("status"), mwe("status", "--json")]
    assert [run.code for run in runs] == [0, 0, 0]
    assert "hunter2" not in repr([runs, Address.parse(os.environ["MWE_STORE"])])


def test_a_missing_extra_is_named(home, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("mwe_postgres.")]:
        monkeypatch.delitem(sys.modules, name)
    with monkeypatch.context() as patch, pytest.raises(PluginError, match=r"\.\[postgres\]"):
        patch.setitem(sys.modules, "psycopg", None)
        Memory.open(home).list()


def test_a_purge_leaves_no_word_in_the_files_of_the_database(postgres, ana, sql):
    def files_with_the_word():
        sql("CHECKPOINT")
        ((oid,),) = sql("SELECT oid FROM pg_database WHERE datname = current_database()")
        files = (postgres.data / "base" / str(oid)).iterdir()
        return [path for path in files if b"zebraquartz" in path.read_bytes()]

    import_lines(ana, [f"The zebraquartz is in box {number}" for number in range(50)])
    ids = [one.id for one in ana.list()]
    ana.edit(ids[0], "The zebraquartz is lost")
    ana.capture(KILN)
    sql("ANALYZE")
    assert files_with_the_word()
    assert "write-ahead log" in " ".join(ana.forget(*ids, purge=True).unreached)
    assert files_with_the_word() == []
    assert texts(ana.search("kiln")) == [KILN]


def test_a_purge_names_what_an_open_transaction_holds(ana, open_store, monkeypatch):
    monkeypatch.setattr("mwe_postgres.scrubbing._WAIT_SECONDS", 0.1)
    fact_id = ana.capture(KILN).fact_id
    with closing(open_store()) as store, store.reading() as reading:
        reading.count(EVERYTHING)
        unreached = " ".join(ana.forget(fact_id, purge=True).unreached)
    assert "open Postgres transaction" in unreached
    assert "mwe.facts, which is in use" in unreached


def test_pgvector_may_come_and_go(pgvector, open_store, sql):
    rows, facts = unit_vectors(30), [fact() for _ in range(30)]
    with closing(open_store()) as store:
        for start_at, change, indexes in [
            (0, "SELECT 1", [("embeddings_16_hnsw",)]),
            (10, "DROP EXTENSION vector CASCADE", []),
            (20, "CREATE EXTENSION vector", [("embeddings_16_hnsw",)]),
        ]:
            sql(change)
            end = start_at + 10
            with store.writing() as writing:
                writing.add_facts(facts[start_at:end])
                writing.put_vectors([one.id for one in facts[start_at:end]], rows[start_at:end])
            with store.reading() as reading:
                found = reading.nearest(rows[:end], EVERYTHING, 1)
            assert [hits[0].fact for hits in found] == facts[:end]
            assert sql(HNSW_INDEXES) == indexes


@pytest.mark.parametrize(("size", "walked"), [(16, True), (2001, False)])
def test_the_index_is_walked_where_it_can_be(pgvector, open_store, size, walked):
    rows, facts = unit_vectors(300, size), [fact() for _ in range(300)]
    scans = "SELECT sum(pg_stat_get_xact_numscans(oid)) FROM pg_class WHERE relname LIKE '%_hnsw'"
    with closing(open_store()) as store:
        with store.writing() as writing:
            writing.add_facts(facts)
            writing.put_vectors([one.id for one in facts], rows)
        with store.reading() as reading:
            assert reading.nearest(rows[7:8], EVERYTHING, 1)[0][0].fact == facts[7]
            assert bool(reading._link.connection.execute(scans).fetchone()[0]) == walked
