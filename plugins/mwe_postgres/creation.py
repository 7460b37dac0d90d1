"""Making and upgrading the store's schema, which several processes may try at once."""

from contextlib import suppress

import psycopg
from sqlalchemy import StaticPool, create_engine
from sqlalchemy.exc import DBAPIError

from mwe_core import StoreError
from mwe_postgres.connections import MIGRATION_LOCK, SCHEMA, Connection


def revision(connection: Connection) -> str | None:
    table = f"{SCHEMA}.alembic_version"
    if connection.execute(f"SELECT to_regclass('{table}') IS NULL").fetchall()[0][0]:
        return None
    return str(connection.execute(f"SELECT version_num FROM {table}").fetchall()[0][0])


def migrate(connection: Connection) -> None:
    """The connection must be closed afterwards, which lets go of the lock."""
    from mwe_sql.migrations import upgrade

    encoding = connection.info.parameter_status("server_encoding")
    if encoding != "UTF8":
        raise StoreError(
            f"The Postgres database has the encoding {encoding}. Make one with "
            "`createdb --encoding UTF8 --template template0`."
        )
    connection.execute(f"SELECT pg_advisory_lock({MIGRATION_LOCK})")
    found = revision(connection)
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
            upgrade(wrapped, found)
    except DBAPIError as error:
        raise error.orig or error from None
