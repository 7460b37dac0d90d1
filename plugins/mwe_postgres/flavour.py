"""Postgres's own SQL: lists as arrays, and the word index in GIN.

The index is over the core's terms as they are. A `tsvector` would split and stem them again, and
caps how often a term is counted.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    FromClause,
    Insert,
    Select,
    Table,
    Text,
    any_,
    bindparam,
    cast,
    func,
    literal_column,
    select,
    true,
)
from sqlalchemy.dialects.postgresql import ARRAY, insert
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
        for term, seq, count in link.run(_postings, tuple(filters), terms=list(found), **filters):
            found[term].append((seq, count))
        return list(found.values())

    def facts_added(self, link: Link, seqs: range) -> None:
        """Postgres keeps its index in step."""

    def update_facts(self, link: Link, seqs: Sequence[int], update: Callable[[], None]) -> None:
        update()


def _array(parameter: str, kind: type[int] | type[str]) -> ColumnElement[Any]:
    return cast(bindparam(parameter, None), ARRAY(BigInteger if kind is int else Text))


def _postings(flavour: Flavour, shape: Shape) -> Select[Any, Any, Any]:
    # The space is written out, so that this is the expression that `facts_by_term` indexes.
    own = func.string_to_array(facts.c.terms, literal_column("' '"))
    each = func.unnest(own).table_valued("term").render_derived()
    asked = _array("terms", str)
    return (
        select(each.c.term, facts.c.seq, facts.c.term_count)
        .select_from(facts.join(each, true()))
        .where(own.bool_op("&&")(asked), each.c.term == any_(asked))
        .where(*fact_conditions(flavour, shape, narrowed=True))
    )
