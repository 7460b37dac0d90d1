"""What a database must supply, and the running of statements on it.

Statements are built with SQLAlchemy Core, compiled once for each shape, and run on the driver's
own connection. Going through `Connection.execute` each time would cost more than the commit.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Dialect, FromClause, Insert, Table
from sqlalchemy.sql import ClauseElement

Builder = Callable[..., ClauseElement]


class Flavour(ABC):
    """The SQL that differs between databases."""

    dialect: Dialect
    """With a named parameter style."""

    def __init__(self) -> None:
        self._compiled: dict[Hashable, tuple[str, dict[str, Any]]] = {}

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
    def with_term(self) -> FromClause:
        """`facts`, with a row for each time that a fact's terms hold the parameter `term`."""

    @abstractmethod
    def index_words(self, link: "Link", seqs: Sequence[int]) -> None:
        """Called after these facts' terms were written."""

    @abstractmethod
    def unindex_words(self, link: "Link", seqs: Sequence[int]) -> None:
        """Called before these facts' terms are overwritten."""

    def compiled(self, build: Builder, shape: tuple[Hashable, ...]) -> tuple[str, dict[str, Any]]:
        """The SQL of `build(self, *shape)`, and the values of its constants."""
        found = self._compiled.get((build, shape))
        if found is None:
            statement = build(self, *shape).compile(dialect=self.dialect)
            constants = {
                name: value for name, value in (statement.params or {}).items() if value is not None
            }
            found = self._compiled[build, shape] = str(statement), constants
        return found


class Link:
    """One driver connection."""

    def __init__(self, flavour: Flavour, connection: Any) -> None:
        self.flavour = flavour
        self._cursor = connection.cursor()

    def run(self, build: Builder, *shape: Hashable, **parameters: Any) -> Any:
        """Run a statement, and return the cursor."""
        sql, constants = self.flavour.compiled(build, shape)
        return self._cursor.execute(sql, constants | parameters)

    def rows(self, build: Builder, *shape: Hashable, **parameters: Any) -> list[Any]:
        rows: list[Any] = self.run(build, *shape, **parameters).fetchall()
        return rows

    def run_each(self, build: Builder, *shape: Hashable, rows: Sequence[dict[str, Any]]) -> None:
        """Run a statement without constants once for each row."""
        self._cursor.executemany(self.flavour.compiled(build, shape)[0], rows)
