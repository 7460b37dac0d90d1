import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

from mwe_core import Memory, StoreError
from mwe_sql import schema
from support import import_lines

pytestmark = pytest.mark.sqlite_only


@pytest.fixture
def database(home):
    with Memory.open(home) as memory:
        memory.capture("First")
    return home / "mwe.db"


def test_the_migrations_build_the_schema(database):
    def ours(name, kind, parents):
        return kind != "table" or not name.startswith(("words", "occurrences"))

    with create_engine(f"sqlite:///{database}").connect() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": ours})
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []


def test_a_store_from_a_newer_release_is_refused_untouched(home, database):
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    before = database.read_bytes()
    with Memory.open(home) as memory, pytest.raises(StoreError, match="newer release"):
        memory.capture("Second")
    assert database.read_bytes() == before


def test_a_damaged_file_is_a_clear_error(home, database):
    database.write_text("Not a database, but long enough to have a header. " * 9)
    with Memory.open(home) as memory, pytest.raises(StoreError, match="not a database"):
        memory.list()


def test_the_doctor_mends_the_word_index(ana):
    import_lines(ana, [f"Crate {number}" for number in range(40)])
    with closing(sqlite3.connect(ana.home / "mwe.db")) as connection, connection:
        connection.execute("INSERT INTO words(words) VALUES ('delete-all')")
    assert [(one.area, one.mended) for one in ana.doctor(fix=True)] == [("store", True)]
    assert len(ana.search("crate", 100)) == 40
