"""What a database must supply, and the running of statements on it.

Statements are built with SQLAlchemy Core, compiled once for each shape, and run on the driver's
own connection. Going through `Connection.execute` each time would cost more than the commit.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, cast

from sqlalchemy import (
    ColumnElement,
    Delete,
    Dialect,
    FromClause,
    Insert,
    SelectBase,
    Table,
    bindparam,
    func,
    select,
)
from sqlalchemy.sql import ClauseElement
from sqlalchemy.sql.compiler import SQLCompiler

from mwe_core.text import Postings

Builder = Callable[..., ClauseElement]


class Compiled(NamedTuple):
    sql: str
    parameters: Sequence[str]
    constants: Mapping[str, Any]
    gives_rows: bool


class Flavour(ABC):
    """The SQL that differs between databases."""

    dialect: Dialect
    """With a positional parameter style, which drivers bind fastest."""

    def __init__(self) -> None:
        self._compiled: dict[Hashable, Compiled] = {}

    @abstractmethod
    def listed(self, parameter: str, kind: type[int] | type[str]) -> FromClause:
        """A table of one column, `value`, filled from a parameter that `pack` made."""

    @abstractmethod
    def pack(self, values: Any) -> Any:
        """A list or a NumPy array as one parameter."""

    @abstractmethod
    def insert_new(self, table: Table) -> Insert:
        """An insert that passes over rows whose key is there."""

    @abstractmethod
    def contains(self, text: ColumnElement[str], part: ColumnElement[str]) -> ColumnElement[bool]:
        """Whether the part occurs in the text, with no wildcards."""

    @abstractmethod
    def postings(
        self, link: Link, terms: Sequence[str], filters: Mapping[str, Any]
    ) -> list[Postings[int]]:
        """For each term, by `seq`, among the facts that pass the filters."""

    @abstractmethod
    def facts_added(self, link: Link, seqs: range) -> None:
        """Keep the word index in step, unless the database does so itself."""

    @abstractmethod
    def update_facts(
        self, link: Link, terms: Mapping[int, str], update: Callable[[], None]
    ) -> None:
        """Call `update`, which gives the facts these terms, and keep the word index in step."""

    def compiled(self, build: Builder, shape: tuple[Hashable, ...]) -> Compiled:
        """Of `build(self, *shape)`."""
        found = self._compiled.get((build, shape))
        if found is None:
            statement = build(self, *shape)
            sql = cast(SQLCompiler, statement.compile(dialect=self.dialect))
            gives_rows = isinstance(statement, SelectBase)
            found = Compiled(str(sql), sql.positiontup or (), sql.params or {}, gives_rows)
            self._compiled[build, shape] = found
        return found


class Link:
    """One transaction on a driver's connection."""

    def __init__(self, flavour: Flavour, connection: Any) -> None:
        self.flavour = flavour
        self.connection = connection
        self.last_seqs: dict[Table, int] = {}  # Each is a round trip to a server.

    def run(self, build: Builder, /, *shape: Hashable, **given: Any) -> list[Any]:
        """Run a statement, and return its rows if it has any."""
        sql, parameters, constants, gives_rows = self.flavour.compiled(build, shape)
        values = [given[name] if name in given else constants[name] for name in parameters]
        cursor = self.connection.execute(sql, values)
        return cursor.fetchall() if gives_rows else []

    def number(self, build: Builder, /, *shape: Hashable, **given: Any) -> int:
        """The one value of a statement, or 0 if it has none."""
        found = self.run(build, *shape, **given)
        return (found[0][0] or 0) if found else 0

    def last_seq(self, table: Table) -> int:
        if table not in self.last_seqs:
            self.last_seqs[table] = self.number(_last_seq, table)
        return self.last_seqs[table]

    def new_seqs(self, table: Table, count: int) -> range:
        first = self.last_seq(table) + 1
        self.last_seqs[table] += count
        return range(first, first + count)

    def clear(self, table: Table) -> None:
        self.run(_clear, table)
        self.last_seqs[table] = 0

    def run_each(self, build: Builder, *shape: Hashable, rows: Iterable[Sequence[Any]]) -> None:
        """Run a statement once for each row of values, which are in the statement's order."""
        self.connection.cursor().executemany(self.flavour.compiled(build, shape).sql, rows)

    def insert(self, table: Table, rows: Sequence[Sequence[Any]]) -> None:
        """Add whole rows."""
        self.run_each(_insert, table, rows=rows)


def whole_row(table: Table) -> dict[str, Any]:
    return {column.name: bindparam(column.name, None) for column in table.c}


def _last_seq(flavour: Flavour, table: Table) -> SelectBase:
    return select(func.max(table.c.seq))


def _clear(flavour: Flavour, table: Table) -> Delete:
    return table.delete()


def _insert(flavour: Flavour, table: Table) -> Insert:
    return table.insert().values(whole_row(table)).inline()


class NoDatabase(Link):
    """For reading a store that no write has created yet: every table is empty."""

    def __init__(self, flavour: Flavour) -> None:
        super().__init__(flavour, None)

    def run(self, build: Builder, /, *shape: Hashable, **given: Any) -> list[Any]:
        return []
