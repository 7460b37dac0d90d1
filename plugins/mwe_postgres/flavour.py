"""Postgres's own SQL: lists as arrays, and the word index in GIN.

The index is over the core's terms as they are. A `tsvector` would split and stem them again, and
caps how often a term is counted.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    FromClause,
    Insert,
    Integer,
    Select,
    Table,
    Text,
    bindparam,
    cast,
    func,
    literal_column,
    select,
)
from sqlalchemy.dialects.postgresql import ARRAY, array, insert
from sqlalchemy.dialects.postgresql.base import PGDialect

from mwe_core.text import Postings
from mwe_sql.database import Flavour, Link
from mwe_sql.filters import Shape, fact_conditions
from mwe_sql.schema import facts


class PostgresFlavour(Flavour):
    dialect = PGDialect(paramstyle="numeric_dollar")  # type: ignore[no-untyped-call]

    def listed(self, parameter: str, kind: type[int] | type[str]) -> FromClause:
        return func.unnest(_array(parameter, kind)).table_valued("value").render_derived()

    def pack(self, values: Any) -> Any:
        return values.tolist() if hasattr(values, "tolist") else list(values)

    def insert_new(self, table: Table) -> Insert:
        return insert(table).on_conflict_do_nothing()

    def contains(self, text: ColumnElement[str], part: ColumnElement[str]) -> ColumnElement[bool]:
        return func.strpos(text, part) > 0

    def postings(
        self, link: Link, terms: Sequence[str], filters: Mapping[str, Any]
    ) -> list[Postings[int]]:
        found: dict[str, list[tuple[int, int]]] = {term: [] for term in terms}
        rows = link.run(_postings, tuple(filters), terms=list(found), **filters)
        for term, seq, length, times in rows:
            found[term] += [(seq, length)] * times
        return list(found.values())

    def facts_added(self, link: Link, seqs: range) -> None:
        """Postgres keeps its index in step."""

    def update_facts(
        self, link: Link, terms: Mapping[int, str], update: Callable[[], None]
    ) -> None:
        update()


def _array(parameter: str, kind: type[int] | type[str]) -> ColumnElement[Any]:
    return cast(bindparam(parameter, None), ARRAY(BigInteger if kind is int else Text))


def _postings(flavour: Flavour, shape: Shape) -> Select[Any, Any, Any, Any]:
    asked = flavour.listed("terms", str)
    term, terms = asked.c.value, facts.c.terms
    # The space is written out, so that this is the expression that `facts_by_term` indexes.
    space = literal_column("' '", Text)
    holds = func.string_to_array(terms, space).bool_op("@>")(array([term]))
    # Counted by cutting it out, since splitting a long text is slower. It is cut
    # twice, because two neighbours share a space.
    rest: ColumnElement[str] = space + terms + space
    for _ in range(2):
        rest = func.replace(rest, space + term + space, space + space)
    size = partial(func.octet_length, type_=Integer)
    times = (size(terms) + literal_column("2", Integer) - size(rest)) // size(term)
    return (
        select(term, facts.c.seq, facts.c.term_count, times)
        .select_from(asked.join(facts, holds))
        .where(*fact_conditions(flavour, shape, narrowed=True))
    )
