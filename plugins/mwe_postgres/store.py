"""Transactions and locks."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg

from mwe_postgres import creation
from mwe_postgres.address import Address
from mwe_postgres.connections import PASS_LOCK, SCHEMA, WRITE_LOCK, Connections
from mwe_postgres.flavour import PostgresFlavour
from mwe_postgres.hnsw import HnswIndex
from mwe_postgres.pipeline import PipelinedLink
from mwe_postgres.scrubbing import scrub
from mwe_sql import failures
from mwe_sql.database import NoDatabase
from mwe_sql.schema import REVISION
from mwe_sql.transaction import Indexes, SqlTransaction

_FORMAT = f"SELECT version_num FROM {SCHEMA}.alembic_version"
_FORMAT_AND_LOCK = (
    f"SELECT version_num, pg_advisory_xact_lock({WRITE_LOCK}) FROM {SCHEMA}.alembic_version"
)

_FLAVOUR = PostgresFlavour()  # One for every store, so that a process compiles a statement once.


class PostgresStore:
    def __init__(self, address: Address) -> None:
        self._connections = Connections(address)
        self._flavour = _FLAVOUR
        self._indexes = Indexes(HnswIndex())
        self._address = address
        self._exists = self._current = False

    @contextmanager
    def reading(self) -> Iterator[SqlTransaction]:
        if not self._ready(create=False):
            yield SqlTransaction(NoDatabase(self._flavour), self._indexes)
            return
        with self._transaction("REPEATABLE READ, READ ONLY") as link:
            # Its answer comes with that of the first query, and is looked at last: no round trip.
            version = link.connection.execute(_FORMAT)
            try:
                yield SqlTransaction(link, self._indexes)
            except Exception:
                with suppress(psycopg.Error):
                    self._require_format(version)
                raise
            self._require_format(version)

    @contextmanager
    def writing(self) -> Iterator[SqlTransaction]:
        self._ready(create=True)
        # A snapshot would date from before the wait for the lock. Under it nothing else changes.
        with self._transaction("READ COMMITTED") as link:
            self._require_format(link.connection.execute(_FORMAT_AND_LOCK))
            yield SqlTransaction(link, self._indexes)

    @contextmanager
    def sole_pass(self) -> Iterator[bool]:
        with self._connections.private() as connection:
            if not connection.execute(f"SELECT pg_try_advisory_lock({PASS_LOCK})").fetchall()[0][0]:
                yield False
                return
            # Closing would let go too, but only some time after it returns.
            unlock = f"SELECT pg_advisory_unlock({PASS_LOCK})"
            try:
                yield True
            except BaseException:
                with suppress(psycopg.Error):
                    connection.execute(unlock)
                raise
            connection.execute(unlock)

    def scrub(self) -> list[str]:
        self._indexes.release()
        if not self._ready(create=False):
            return []
        with self._connections.private() as connection:
            return scrub(connection)

    def close(self) -> None:
        self._indexes.release()
        self._connections.close()
        self._exists = self._current = False

    def _require_format(self, version: psycopg.Cursor[Any]) -> None:
        if [row[0] for row in version.fetchall()] != [REVISION]:
            self._current = False  # The next call upgrades the store, or refuses it.
            raise failures.other_format()

    def _ready(self, create: bool) -> bool:
        """Whether the tables are there, after any migration that was due."""
        if not self._current:
            with self._connections.pooled() as connection:
                found = creation.revision(connection)
            if found is None and self._exists:
                raise failures.missing(f"in Postgres ({self._address})")
            if found is None and not create:
                return False
            if found != REVISION:
                with self._connections.private() as connection:
                    creation.migrate(connection)
            self._exists = self._current = True
        return True

    @contextmanager
    def _transaction(self, isolation: str) -> Iterator[PipelinedLink]:
        with self._connections.pooled() as connection:
            link = PipelinedLink(self._flavour, connection)
            try:
                connection.execute(f"BEGIN ISOLATION LEVEL {isolation}")
                yield link
                connection.execute("COMMIT")
                link.finish()
            except BaseException:
                with suppress(psycopg.Error):  # It would hide the first error.
                    link.finish()
                with suppress(psycopg.Error):
                    connection.rollback()
                raise
