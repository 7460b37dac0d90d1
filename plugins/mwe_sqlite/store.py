"""Connections, transactions and the file itself."""

import os
import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path

from sqlalchemy import StaticPool, create_engine
from sqlalchemy.exc import DBAPIError

from mwe_core import StoreError
from mwe_sql.database import Link, NoDatabase
from mwe_sql.schema import REVISION
from mwe_sql.transaction import Indexes, SqlTransaction
from mwe_sql.vector_index import VectorIndex
from mwe_sqlite.flavour import SqliteFlavour

_KEPT = 4
_WAIT_SECONDS = 120
_SETTINGS = """
    PRAGMA synchronous = FULL;
    PRAGMA secure_delete = OFF;
    PRAGMA journal_size_limit = 16777216;
"""


class SqliteStore:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._flavour = SqliteFlavour()
        self._indexes = Indexes(VectorIndex())
        # SQLAlchemy's pool would be a twentieth of a capture.
        self._idle: deque[sqlite3.Connection] = deque()
        self._exists = False

    def reading(self) -> AbstractContextManager[SqlTransaction]:
        self._exists = self._exists or os.path.lexists(self._path)
        if self._exists:
            return self._transaction("BEGIN")
        return nullcontext(SqlTransaction(NoDatabase(self._flavour), self._indexes))

    def writing(self) -> AbstractContextManager[SqlTransaction]:
        # The lock is taken at once: a reader cannot become a writer after another has written.
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def sole_pass(self) -> Iterator[bool]:
        from filelock import FileLock, Timeout

        lock = FileLock(self._path.with_name(f".{self._path.name}.pass"), blocking=False)
        try:
            lock.acquire()
        except Timeout:
            yield False
            return
        except OSError as error:
            raise self._failure(error) from error
        try:
            yield True
        finally:
            lock.release()

    def scrub(self) -> list[str]:
        self._indexes.release()
        with self._connection() as connection:
            # FTS5 keeps deleted words, and free pages and the log keep old rows.
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                self._flavour.rebuild_words(Link(self._flavour, connection))
            connection.execute("VACUUM")
            busy = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        return [f"{self._path}, which another process is reading: purge again"] if busy else []

    def check(self) -> list[str]:
        if not self._path.exists():
            return []
        with self._connection() as connection, connection:
            connection.execute("BEGIN")
            damage = [row[0] for row in connection.execute("PRAGMA quick_check(10)")]
            if damage != ["ok"]:
                return [f"The file is damaged: {line}. Restore a backup." for line in damage]
            in_step = self._flavour.words_are_in_step(Link(self._flavour, connection))
        return (
            [] if in_step else ["The word index differs from the rows, so a search misses facts."]
        )

    def backup(self, path: Path) -> None:
        path.touch(0o600)
        with self._connection() as connection, closing(sqlite3.connect(path)) as copy:
            connection.backup(copy)

    def close(self) -> None:
        self._indexes.release()
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[SqlTransaction]:
        with self._connection() as connection, connection:
            connection.execute(begin)
            yield SqlTransaction(Link(self._flavour, connection), self._indexes)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = None
        try:
            connection = connection or self._connect()
            yield connection
        except (sqlite3.Error, DBAPIError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            raise self._failure(cause) from error
        finally:
            if connection and not connection.in_transaction and len(self._idle) < _KEPT:
                self._idle.append(connection)
            elif connection:
                connection.close()

    def _connect(self) -> sqlite3.Connection:
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self._path.exists():
                self._create()
        except OSError as error:
            raise self._failure(error) from error
        connection = sqlite3.connect(
            self._path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            connection.executescript(_SETTINGS)
            if _revision(connection) != REVISION:
                _migrate(connection)
                connection.execute("PRAGMA journal_mode = WAL")
        except BaseException:
            connection.close()
            raise
        return connection

    def _create(self) -> None:
        """Build the file under another name, so that no process ever opens half of one."""
        from filelock import FileLock

        draft = self._path.with_name(f".{self._path.name}.new")
        with FileLock(self._path.with_name(f".{self._path.name}.lock")):
            if not self._path.exists():
                draft.touch(0o600)
                with closing(sqlite3.connect(draft, isolation_level=None)) as connection:
                    _migrate(connection)
                    connection.execute("PRAGMA journal_mode = WAL")
                draft.replace(self._path)

    def _failure(self, cause: BaseException | None) -> StoreError:
        return StoreError(
            f"The store {self._path} failed: {cause}. Check the file, its folder and the free "
            "disk space, then try again."
        )


def _revision(connection: sqlite3.Connection) -> str | None:
    if not connection.execute("PRAGMA table_info(alembic_version)").fetchall():
        return None
    return str(connection.execute("SELECT version_num FROM alembic_version").fetchone()[0])


def _migrate(connection: sqlite3.Connection) -> None:
    from mwe_sql.migrations import upgrade

    engine = create_engine("sqlite://", creator=lambda: connection, poolclass=StaticPool)
    with engine.begin() as wrapped:
        wrapped.exec_driver_sql("BEGIN IMMEDIATE")
        upgrade(wrapped, _revision(connection))
