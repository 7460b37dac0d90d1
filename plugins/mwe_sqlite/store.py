"""Connections, transactions and the file itself."""

import sqlite3
import time
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import StaticPool, create_engine
from sqlalchemy.exc import DBAPIError

from mwe_core import StoreError
from mwe_sql import failures
from mwe_sql.database import Link, NoDatabase
from mwe_sql.schema import REVISION
from mwe_sql.transaction import Indexes, SqlTransaction
from mwe_sql.vector_index import VectorIndex
from mwe_sqlite.connection import WAIT_SECONDS, Connection, database_at, naming_lock, remove_log
from mwe_sqlite.flavour import SqliteFlavour

_FLAVOUR = SqliteFlavour()  # One for every store, so that a process compiles a statement once.
_KEPT = 4
_SCRUB_WAIT_SECONDS = 5
_FORMAT = "SELECT version_num FROM alembic_version"
_SETTINGS = """
    PRAGMA synchronous = FULL;
    PRAGMA secure_delete = OFF;
    PRAGMA journal_size_limit = 16777216;
"""


class SqliteStore:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._flavour = _FLAVOUR
        self._indexes = Indexes(VectorIndex())
        # SQLAlchemy's pool would be a twentieth of a capture.
        self._idle: deque[Connection] = deque()
        self._exists = False

    @contextmanager
    def reading(self) -> Iterator[SqlTransaction]:
        if not self._was_made():
            yield SqlTransaction(NoDatabase(self._flavour), self._indexes)
            return
        with self._connection() as connection, connection:
            yield self._begin(connection, "BEGIN")

    @contextmanager
    def writing(self) -> Iterator[SqlTransaction]:
        with self._connection() as connection:
            with connection:
                # The lock is taken at once: a reader cannot become a writer after another's write.
                yield self._begin(connection, "BEGIN IMMEDIATE")
            if not connection.is_in_place():
                raise StoreError(
                    f"The store {self._path} was moved or replaced during a write, which the "
                    "file now in its place may lack. Try again."
                )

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
            if _empty_log(connection):
                return []
        return [f"{self._path}, which another process is reading or writing: purge again"]

    def check(self) -> list[str]:
        if not self._was_made():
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
        self._close_idle()
        self._exists = False

    def _was_made(self) -> bool:
        try:
            self._exists = self._exists or database_at(self._path) is not None
        except OSError as error:
            raise self._failure(error) from error
        return self._exists

    def _begin(self, connection: Connection, begin: str) -> SqlTransaction:
        connection.execute(begin)
        if connection.execute(_FORMAT).fetchall() != [(REVISION,)]:
            self._close_idle()
            connection.is_spent = True  # A new connection upgrades the store, or refuses it.
            raise failures.other_format()
        return SqlTransaction(Link(self._flavour, connection), self._indexes)

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        connection = None
        try:
            connection = self._take()
            yield connection
        except (sqlite3.Error, DBAPIError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            raise self._failure(cause) from error
        finally:
            if connection is None:
                pass
            elif connection.is_spent or connection.in_transaction or len(self._idle) >= _KEPT:
                connection.close()
            else:
                self._idle.append(connection)

    def _take(self) -> Connection:
        """A connection to the file that is under the store's name now."""
        try:
            while connection := self._take_idle():
                if connection.is_in_place():
                    return connection
                connection.close()
            return self._connect()
        except OSError as error:
            raise self._failure(error) from error

    def _take_idle(self) -> Connection | None:
        try:
            return self._idle.pop()
        except IndexError:
            return None

    def _close_idle(self) -> None:
        while connection := self._take_idle():
            connection.close()

    def _connect(self) -> Connection:
        if database_at(self._path) is None:
            if self._exists:
                raise failures.missing(self._path)
            self._create()
        self._exists = True
        connection = Connection(self._path)
        try:
            connection.executescript(_SETTINGS)
            if _revision(connection) != REVISION:
                _migrate(connection)
                connection.execute("PRAGMA journal_mode = WAL")
            connection.note_log()
        except BaseException:
            connection.close()
            raise
        return connection

    def _create(self) -> None:
        """Build the file under another name, so that no process ever opens half of one."""
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = self._path.with_name(f".{self._path.name}.new")
        with naming_lock(self._path):
            if database_at(self._path) is None:
                draft.touch(0o600)
                with closing(sqlite3.connect(draft, isolation_level=None)) as connection:
                    _migrate(connection)
                    connection.execute("PRAGMA journal_mode = WAL")
                remove_log(self._path)  # That of a lost file would be replayed into this one.
                draft.replace(self._path)

    def _failure(self, cause: BaseException | None) -> StoreError:
        return StoreError(
            f"The store {self._path} failed: {cause}. Check the file, its folder and the free "
            "disk space, then try again."
        )


def _empty_log(connection: Connection) -> bool:
    """In short tries, since a checkpoint keeps writers out while it waits for a reader."""
    deadline = time.monotonic() + _SCRUB_WAIT_SECONDS
    connection.execute("PRAGMA busy_timeout = 20")
    try:
        while connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.1)
        return True
    finally:
        connection.execute(f"PRAGMA busy_timeout = {WAIT_SECONDS * 1000}")


def _revision(connection: sqlite3.Connection) -> str | None:
    if not connection.execute("PRAGMA table_info(alembic_version)").fetchall():
        return None
    return str(connection.execute(_FORMAT).fetchone()[0])


def _migrate(connection: sqlite3.Connection) -> None:
    from mwe_sql.migrations import require_known, upgrade

    engine = create_engine("sqlite://", creator=lambda: connection, poolclass=StaticPool)
    with engine.begin() as wrapped:
        wrapped.exec_driver_sql("BEGIN IMMEDIATE")
        require_known(_revision(connection))
        upgrade(wrapped)
