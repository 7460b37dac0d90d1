"""A link on which only a statement whose rows are read waits for the server."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from psycopg.sql import SQL, Identifier
from sqlalchemy import Table

from mwe_postgres.connections import Connection
from mwe_sql.database import Flavour, Link

_WORTH_COPYING = 50


class PipelinedLink(Link):
    def __init__(self, flavour: Flavour, connection: Connection) -> None:
        super().__init__(flavour, connection)
        self._pipeline = ExitStack()
        self._pipeline.enter_context(connection.pipeline())

    def finish(self) -> None:
        """Wait for what was sent, and raise its error if it had one."""
        self._pipeline.close()

    def insert(self, table: Table, rows: Sequence[Sequence[Any]]) -> None:
        if len(rows) < _WORTH_COPYING:
            super().insert(table, rows)
            return
        self.finish()  # A pipeline takes no COPY.
        names = SQL(", ").join(map(Identifier, table.c.keys()))
        statement = SQL("COPY {} ({}) FROM STDIN").format(Identifier(table.name), names)
        with self.connection.cursor().copy(statement) as copy:
            for row in rows:
                copy.write_row(row)
        self._pipeline.enter_context(self.connection.pipeline())
