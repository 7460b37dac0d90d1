"""Connections: opening them, keeping a few, and saying what went wrong with one."""

import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus
from psycopg.types.numeric import Int8BinaryDumper

from mwe_core import StoreError
from mwe_postgres.address import Address
from mwe_sql import failures

type Connection = psycopg.Connection[Any]

SCHEMA = "mwe"
# Advisory locks belong to one database. The top bytes of these spell "mwe".
WRITE_LOCK, PASS_LOCK, MIGRATION_LOCK = (0x6D7765 << 32 | number for number in (1, 2, 3))

_KEPT = 4
_DEFAULTS = {"fallback_application_name": "mwe", "keepalives_idle": 30, "keepalives_interval": 10}
# The statements are written for their indexes, and a plan made while a table was small would
# otherwise scan it ever after. Keepalives free the locks of a client whose machine is gone.
_SETTINGS = f"""
    SET enable_seqscan = off;
    SET jit = off;
    SET lock_timeout = '120s';
    SET tcp_keepalives_idle = 30;
    SET tcp_keepalives_interval = 10;
    SELECT set_config(
        'search_path', concat_ws(',', '{SCHEMA}', nullif(current_setting('search_path'), '')), false
    )
"""


class Connections:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._idle: deque[Connection] = deque()

    @contextmanager
    def pooled(self) -> Iterator[Connection]:
        connection = self._take_idle() or self._connect()
        try:
            with self._explained(connection):
                if connection.cursor_factory is not psycopg.RawCursor:
                    _prepare(connection)
                yield connection
        finally:
            ready = connection.cursor_factory is psycopg.RawCursor
            clean = connection.info.transaction_status == TransactionStatus.IDLE
            if ready and clean and len(self._idle) < _KEPT:
                self._idle.append(connection)
            else:
                connection.close()

    @contextmanager
    def private(self) -> Iterator[Connection]:
        """For work that changes the session. It has the server's own settings."""
        connection = self._connect()
        try:
            with self._explained(connection):
                yield connection
        finally:
            connection.close()

    def close(self) -> None:
        while connection := self._take_idle():
            connection.close()

    def _take_idle(self) -> Connection | None:
        with suppress(IndexError):
            return self._idle.pop()
        return None

    def _connect(self) -> Connection:
        wait = {"connect_timeout": os.environ.get("PGCONNECT_TIMEOUT", 10)}
        given: dict[str, Any] = {**_DEFAULTS, **wait, **self._address.parameters}
        given["client_encoding"] = "utf8"
        try:
            return psycopg.connect(autocommit=True, **given)
        except (psycopg.Error, UnicodeError) as error:
            cause = _cause(error)
        # Outside the handler, since the driver's error carries the connection's password.
        if re.search(r'database ".*" does not exist', cause):  # libpq gives no code for it.
            raise StoreError(
                f"The store in Postgres ({self._address}) is missing: {cause}. Check the URL, or "
                "make the database with `createdb` and restore a dump or import an archive."
            )
        raise StoreError(
            f"Cannot connect to the Postgres store ({self._address}): {cause}. Check the URL, "
            "and that the server is running and has that database."
        )

    @contextmanager
    def _explained(self, connection: Connection) -> Iterator[None]:
        try:
            yield
        except psycopg.errors.UndefinedTable, psycopg.errors.InvalidSchemaName:
            raise failures.missing(f"in Postgres ({self._address})") from None
        except psycopg.Error as error:
            if connection.closed or isinstance(error, psycopg.errors.AdminShutdown):
                self.close()  # What dropped one has most likely dropped them all.
                raise StoreError(
                    f"The connection to the Postgres store ({self._address}) was lost: "
                    f"{_cause(error)}. A write under way was kept whole or not at all. Try again."
                ) from None
            raise StoreError(
                f"The Postgres store ({self._address}) failed: {_cause(error)}. Check the "
                "server's log and the role's rights, then try again."
            ) from None


def _prepare(connection: Connection) -> None:
    connection.execute(_SETTINGS)
    # Statements come with $1 placeholders. With one type for every int, each is prepared once.
    connection.adapters.register_dumper(int, Int8BinaryDumper)
    connection.cursor_factory = psycopg.RawCursor


def _cause(error: Exception) -> str:
    """The first line: the rest may quote rows."""
    return " ".join(str(error).partition("\n")[0].split()).rstrip(".")
