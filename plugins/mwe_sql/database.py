"""What a database must supply, and the running of statements on it.

Statements are built with SQLAlchemy Core, compiled once for each shape, and run on the driver's
own connection. Going through `Connection.execute` each time would cost more than the commit.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, cast

from sqlalchemy import ColumnElement, Dialect, FromClause, Insert, Table
from sqlalchemy.sql import ClauseElement
from sqlalchemy.sql.compiler import SQLCompiler

from mwe_core.text import Postings

Builder = Callable[..., ClauseElement]


class Compiled(NamedTuple):
    sql: str
    parameters: Sequence[str]
    constants: Mapping[str, Any]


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
        self, link: "Link", terms: Sequence[str], filters: Mapping[str, Any]
    ) -> list[Postings[int]]:
        """For each term, by `seq`, among the facts that pass the filters."""

    @abstractmethod
    def facts_added(self, link: "Link", seqs: range) -> None:
        """Keep the word index in step, unless the database does so itself."""

    @abstractmethod
    def update_facts(self, link: "Link", seqs: Sequence[int], update: Callable[[], None]) -> None:
        """Call `update`, which rewrites these facts, and keep the word index in step."""

    def compiled(self, build: Builder, shape: tuple[Hashable, ...]) -> Compiled:
        """Of `build(self, *shape)`."""
        found = self._compiled.get((build, shape))
        if found is None:
            statement = cast(SQLCompiler, build(self, *shape).compile(dialect=self.dialect))
            found = Compiled(str(statement), statement.positiontup or (), statement.params or {})
            self._compiled[build, shape] = found
        return found


class Link:
    """One driver connection."""

    def __init__(self, flavour: Flavour, connection: Any) -> None:
        self.flavour = flavour
        self._cursor = connection.cursor()

    def run(self, build: Builder, /, *shape: Hashable, **given: Any) -> list[Any]:
        """Run a statement, and return its rows if it has any."""
        sql, parameters, constants = self.flavour.compiled(build, shape)
        values = [given[name] if name in given else constants[name] for name in parameters]
        cursor = self._cursor.execute(sql, values)
        return cursor.fetchall() if cursor.description else []

    def run_each(self, build: Builder, *shape: Hashable, rows: Iterable[Sequence[Any]]) -> None:
        """Run a statement once for each row of values, which are in the statement's order."""
        self._cursor.executemany(self.flavour.compiled(build, shape).sql, rows)
