"""SQLite's own SQL: lists as JSON, and the word index in FTS5."""

from collections.abc import Sequence
from typing import Any

import orjson
from sqlalchemy import (
    ColumnElement,
    FromClause,
    Insert,
    Table,
    and_,
    bindparam,
    column,
    func,
    literal,
    null,
    select,
    table,
)
from sqlalchemy.dialects import sqlite

from mwe_sql.database import Flavour, Link
from mwe_sql.filters import values
from mwe_sql.schema import facts

_words = table("words", column("words"), column("rowid"), column("terms"))
_occurrences = table("occurrences", column("term"), column("doc"))


class SqliteFlavour(Flavour):
    dialect = sqlite.dialect(paramstyle="named")

    def listed(self, parameter: str, kind: type[int] | type[str]) -> FromClause:
        return func.json_each(bindparam(parameter, None)).table_valued("value")

    def pack(self, values: Any) -> str:
        return orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY).decode()

    def insert_new(self, table: Table) -> Insert:
        return table.insert().prefix_with("OR IGNORE")

    def contains(self, text: ColumnElement[str], part: ColumnElement[str]) -> ColumnElement[bool]:
        return func.instr(text, part) > 0

    def with_term(self) -> FromClause:
        wanted = _occurrences.c.term == bindparam("term", None)
        return _occurrences.join(facts, and_(wanted, facts.c.seq == _occurrences.c.doc))

    def index_words(self, link: Link, seqs: Sequence[int]) -> None:
        link.run(_tell_index, None, seqs=self.pack(seqs))

    def unindex_words(self, link: Link, seqs: Sequence[int]) -> None:
        link.run(_tell_index, "delete", seqs=self.pack(seqs))


def _tell_index(flavour: Flavour, command: str | None) -> Insert:
    """FTS5 is given a row's terms both to add them and to delete them."""
    rows = select(literal(command) if command else null(), facts.c.seq, facts.c.terms).where(
        facts.c.seq.in_(values(flavour, "seqs", int)), facts.c.terms != ""
    )
    return _words.insert().from_select(list(_words.c), rows)
