"""Making and upgrading the store's schema, which several processes may try at once."""

from contextlib import suppress

import psycopg
from sqlalchemy import StaticPool, create_engine
from sqlalchemy.exc import DBAPIError

from mwe_core import StoreError
from mwe_postgres.connections import MIGRATION_LOCK, SCHEMA, WRITE_LOCK, Connection
from mwe_sql.schema import REVISION


def revision(connection: Connection) -> str | None:
    table = f"{SCHEMA}.alembic_version"
    if connection.execute(f"SELECT to_regclass('{table}') IS NULL").fetchall()[0][0]:
        return None
    found = connection.execute(f"SELECT version_num FROM {table}").fetchall()
    return str(found[0][0]) if found else None


def migrate(connection: Connection) -> None:
    """The connection must be closed afterwards, which lets go of the lock."""
    from mwe_sql.migrations import require_known, upgrade

    encoding = connection.info.parameter_status("server_encoding")
    if encoding != "UTF8":
        raise StoreError(
            f"The Postgres database has the encoding {encoding}. Make one with "
            "`createdb --encoding UTF8 --template template0`."
        )
    connection.execute(f"SELECT pg_advisory_lock({MIGRATION_LOCK})")
    found = revision(connection)
    if found == REVISION:
        return
    require_known(found)
    if found is None:
        with suppress(
            psycopg.ProgrammingError, psycopg.NotSupportedError, psycopg.OperationalError
        ):
            # Not on this server, or not for this role to install. The store works without it.
            connection.execute("CREATE EXTENSION IF NOT EXISTS vector")
    # IF NOT EXISTS would ask for the right to create schemas even when there is one.
    if connection.execute(f"SELECT to_regnamespace('{SCHEMA}') IS NULL").fetchall()[0][0]:
        connection.execute(f"CREATE SCHEMA {SCHEMA}")
    connection.execute(f"SET search_path = {SCHEMA}")  # Another program's tables stay unseen.
    connection.autocommit = False
    engine = create_engine(
        "postgresql+psycopg://",
        creator=lambda: connection,
        poolclass=StaticPool,
        use_native_hstore=False,
    )
    try:
        with engine.begin() as wrapped:
            if found is not None:
                _keep_others_out(connection, found)
            upgrade(wrapped)
    except DBAPIError as error:
        raise error.orig or error from None


def _keep_others_out(connection: Connection, found: str) -> None:
    """Wait for the transactions under way, and hold back new ones until the commit.

    Each starts by reading the version. After a TRUNCATE, one with an older snapshot finds none, and
    so does not trust tables that a migration has rewritten, which it would see empty.
    """
    connection.execute("SET LOCAL lock_timeout = '30s'")  # Others queue behind this wait.
    connection.execute("TRUNCATE alembic_version")
    connection.execute("INSERT INTO alembic_version VALUES (%s)", [found])
    # The first release's writers do not read the version.
    connection.execute(f"SELECT pg_advisory_xact_lock({WRITE_LOCK})")
