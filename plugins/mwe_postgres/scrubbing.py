"""Rewriting the tables after a purge, since Postgres keeps old rows until it does."""

import time

import psycopg
from psycopg.sql import SQL, Composed, Identifier

from mwe_postgres.connections import SCHEMA, Connection
from mwe_sql.schema import metadata

_WAIT_SECONDS = 5
_PAUSE_SECONDS = 0.25
_OUT_OF_REACH = (
    "the Postgres server's write-ahead log, archives, replicas, statement log and freed disk "
    "blocks, and the pages of other homes on this store"
)
_TABLES = """
    SELECT tablename, pg_has_role(tableowner, 'USAGE') FROM pg_tables
    WHERE schemaname = %s ORDER BY tablename
"""
_OLDER_SNAPSHOTS = """
    SELECT FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND usesysid IS NOT NULL
        AND age(backend_xmin) > age(%s::xid)
"""


def scrub(connection: Connection) -> list[str]:
    """Returns what is out of reach."""
    unreached = []
    if not _outwait_readers(connection):
        unreached.append("old rows that an open Postgres transaction can still see: purge again")
    vacuums = {}
    for name, owned in connection.execute(_TABLES, [SCHEMA]).fetchall():
        table, by_hand = Identifier(SCHEMA, name), f"run `VACUUM FULL {SCHEMA}.{name}`"
        if not owned:
            unreached.append(f"old rows of another role's table: as its owner, {by_hand}")
        elif name in metadata.tables:
            vacuums[name] = SQL("VACUUM FULL {}").format(table)
        elif name.startswith("embeddings_"):
            # A rewrite would build the graph again, with every search waiting for minutes.
            vacuums[name] = SQL("VACUUM {}").format(table)
            unreached.append(f"vectors in the free space of a table: {by_hand}")
    for name in _run_when_free(connection, vacuums):
        unreached.append(f"old rows of {SCHEMA}.{name}, which is in use: purge again")
    return [*unreached, _OUT_OF_REACH]


def _run_when_free(connection: Connection, vacuums: dict[str, Composed]) -> list[str]:
    """Returns the tables that stayed in use.

    In short tries, since everyone else queues behind a rewrite that waits for its table.
    """
    connection.execute("SET lock_timeout = '20ms'")
    waiting, rounds = list(vacuums), 0
    while waiting and rounds * _PAUSE_SECONDS <= _WAIT_SECONDS:
        rounds += 1
        for name in list(waiting):
            try:
                connection.execute(vacuums[name])
                waiting.remove(name)
            except psycopg.errors.LockNotAvailable:
                time.sleep(_PAUSE_SECONDS / len(waiting))
    return waiting


def _outwait_readers(connection: Connection) -> bool:
    """A vacuum keeps whatever an open snapshot can see."""
    mark = connection.execute("SELECT pg_current_xact_id()::xid::text").fetchall()[0]
    deadline = time.monotonic() + _WAIT_SECONDS
    while connection.execute(_OLDER_SNAPSHOTS, mark).rowcount:
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True
