"""SQLite's own SQL: lists as JSON, and the word index in FTS5.

FTS5 writes a segment at every commit, which would be a fifth of a capture. So it is given whole
blocks of facts, and a search reads the terms of the last, unfinished block from the rows.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import orjson
from sqlalchemy import (
    ColumnElement,
    FromClause,
    Insert,
    Select,
    Table,
    TextClause,
    bindparam,
    column,
    func,
    literal,
    null,
    select,
    table,
    text,
)
from sqlalchemy.dialects import sqlite

from mwe_core.text import Postings
from mwe_sql.database import Flavour, Link
from mwe_sql.filters import Shape, fact_conditions, values
from mwe_sql.schema import facts

_BLOCK = 32  # Part of the stored format.

_words = table("words", column("words"), column("rowid"), column("terms"))
_occurrences = table("occurrences", column("term"), column("doc"))


class SqliteFlavour(Flavour):
    dialect = sqlite.dialect(paramstyle="qmark")

    def listed(self, parameter: str, kind: type[int] | type[str]) -> FromClause:
        return func.json_each(bindparam(parameter, None)).table_valued("value")

    def pack(self, values: Any) -> str:
        return orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY).decode()

    def insert_new(self, table: Table) -> Insert:
        return table.insert().prefix_with("OR IGNORE")

    def contains(self, text: ColumnElement[str], part: ColumnElement[str]) -> ColumnElement[bool]:
        return func.instr(text, part) > 0

    def postings(
        self, link: Link, terms: Sequence[str], filters: Mapping[str, Any]
    ) -> list[Postings[int]]:
        _enlarge_cache(link)
        shape = tuple(filters)
        found: dict[str, list[tuple[int, int]]] = {term: [] for term in terms}
        for term, own in found.items():
            for seqs, counts in link.run(_indexed_postings, shape, term=term, **filters):
                own += zip(orjson.loads(seqs), orjson.loads(counts), strict=True)
        for seq, count, own in link.run(_unindexed, shape, start=_indexed_to(link), **filters):
            for term in filter(found.__contains__, own.split(" ")):
                found[term].append((seq, count))
        return list(found.values())

    def facts_added(self, link: Link, seqs: range) -> None:
        start, end = _block_start(seqs.start - 1), _block_start(seqs.stop - 1)
        if start < end:
            link.run(_index_range, start=start, end=end)
        if len(seqs) > _BLOCK:
            _enlarge_cache(link)

    def update_facts(
        self, link: Link, terms: Mapping[int, str], update: Callable[[], None]
    ) -> None:
        if len(terms) > _BLOCK:
            _enlarge_cache(link)
        before = link.run(_indexed_terms, seqs=self.pack(list(terms)), end=_indexed_to(link))
        reworded = [seq for seq, old in before if old != terms[seq]]
        if reworded:
            link.run(_index_listed, "delete", seqs=self.pack(reworded))
        update()
        if reworded:
            link.run(_index_listed, None, seqs=self.pack(reworded))

    def words_are_in_step(self, link: Link) -> bool:
        ((in_index, in_rows),) = link.run(_word_sums, end=_indexed_to(link))
        return bool(in_index == in_rows)

    def rebuild_words(self, link: Link) -> None:
        link.run(_clear_index)
        link.run(_index_range, start=0, end=_indexed_to(link))


def _enlarge_cache(link: Link) -> None:
    """Only for work that meets pages twice. To fill it would double a large wiki's captures."""
    link.run(_large_cache)


def _large_cache(flavour: Flavour) -> TextClause:
    return text("PRAGMA cache_size = -65536")


def _block_start(seq: int) -> int:
    return seq - seq % _BLOCK


def _indexed_to(link: Link) -> int:
    return _block_start(link.last_seq(facts))


def _indexed_postings(flavour: Flavour, shape: Shape) -> Select[Any]:
    """In one row, since a row for each would take twice as long."""
    return (
        select(func.json_group_array(facts.c.seq), func.json_group_array(facts.c.term_count))
        .select_from(_occurrences.join(facts, facts.c.seq == _occurrences.c.doc))
        .where(_occurrences.c.term == bindparam("term", None))
        .where(*fact_conditions(flavour, shape, narrowed=True))
    )


def _unindexed(flavour: Flavour, shape: Shape) -> Select[Any]:
    return select(facts.c.seq, facts.c.term_count, facts.c.terms).where(
        facts.c.seq >= bindparam("start", None), *fact_conditions(flavour, shape, narrowed=True)
    )


def _indexed_terms(flavour: Flavour) -> Select[Any, Any]:
    listed = facts.c.seq.in_(values(flavour, "seqs", int))
    return select(facts.c.seq, facts.c.terms).where(
        listed, facts.c.seq + 0 < bindparam("end", None)
    )


def _index_range(flavour: Flavour) -> Insert:
    seq = facts.c.seq
    return _tell_index(None, seq >= bindparam("start", None), seq < bindparam("end", None))


def _index_listed(flavour: Flavour, command: str | None) -> Insert:
    return _tell_index(command, facts.c.seq.in_(values(flavour, "seqs", int)))


def _tell_index(command: str | None, *which: ColumnElement[bool]) -> Insert:
    """FTS5 is given a row's terms both to add them and to delete them."""
    rows = select(literal(command) if command else null(), facts.c.seq, facts.c.terms)
    return _words.insert().from_select(list(_words.c), rows.where(*which, facts.c.terms != ""))


def _word_sums(flavour: Flavour) -> Select[Any]:
    """Each side's sum of a fact's number over all its words."""
    in_index = select(func.total(_occurrences.c.doc))
    in_rows = select(func.total(facts.c.seq * facts.c.term_count))
    indexed = in_rows.where(facts.c.seq < bindparam("end", None))
    return select(in_index.scalar_subquery(), indexed.scalar_subquery())


def _clear_index(flavour: Flavour) -> Insert:
    return _words.insert().values(words="delete-all")
