"""A query as SQL conditions and their parameters. The names of those given are its shape."""

from collections.abc import Callable, Iterator
from typing import Any

from attrs import fields_dict
from sqlalchemy import ColumnElement, FromClause, Select, Text, bindparam, or_, select, union_all

from mwe_core.seams import FactQuery, JournalQuery
from mwe_sql.database import Flavour
from mwe_sql.rows import lines, micros
from mwe_sql.schema import audiences, facts, journal

Shape = tuple[str, ...]

_FIELDS = {query: tuple(fields_dict(query)) for query in (FactQuery, JournalQuery)}


def parameters_of(flavour: Flavour, query: FactQuery | JournalQuery) -> dict[str, Any]:
    parameters = {}
    for name in _FIELDS[type(query)]:
        value = getattr(query, name)
        if value is not None:
            value = _STORED_AS.get(name, _same)(value)
            parameters[name] = flavour.pack(value) if isinstance(value, list) else value
    return parameters


def _same(value: Any) -> Any:
    return value


def _reversed(ids: Any) -> list[str]:
    return [fact_id[::-1] for fact_id in ids]


_STORED_AS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("readers", "statuses", "wikis", "actions"), list),
    **dict.fromkeys(("ids", "about"), _reversed),
    **dict.fromkeys(("id_ending", "after"), lambda text: text[::-1]),
    **dict.fromkeys(("started_by", "unended_at"), micros),
    "topic": lines,
}


def values(flavour: Flavour, parameter: str, kind: type[int] | type[str] = str) -> Select[Any]:
    return select(flavour.listed(parameter, kind).c.value)


def readers_audiences(flavour: Flavour) -> Select[Any]:
    return select(audiences.c.audience).where(audiences.c.principal.in_(values(flavour, "readers")))


def readable(flavour: Flavour, rows: FromClause) -> ColumnElement[bool]:
    return rows.c.audience.in_(readers_audiences(flavour))


def fact_conditions(
    flavour: Flavour, shape: Shape, *, narrowed: bool = False
) -> Iterator[ColumnElement[bool]]:
    """`narrowed` says that the statement finds its rows in a better way than by their wiki."""
    column = facts.c
    if "readers" in shape:
        yield readable(flavour, facts)
    if "ids" in shape:
        yield column.reversed_id.in_(values(flavour, "ids"))
    if "id_ending" in shape:
        ending = bindparam("id_ending", None, Text)
        yield column.reversed_id.between(ending, ending + "z")
    if "statuses" in shape:
        yield column.status.in_(values(flavour, "statuses"))
    if "wiki" in shape:
        # An expression has no index, which keeps the planner from walking the whole wiki.
        narrowed = narrowed or not {"ids", "id_ending", "after"}.isdisjoint(shape)
        yield (column.wiki + "" if narrowed else column.wiki) == bindparam("wiki", None)
    for name in ("page", "owner", "kind"):
        if name in shape:
            yield column[name] == bindparam(name, None)
    if "topic" in shape:
        yield flavour.contains(column.topics, bindparam("topic", None, Text))
    if "started_by" in shape:
        yield column.valid_from <= bindparam("started_by", None)
    if "unended_at" in shape:
        yield or_(column.valid_to.is_(None), column.valid_to > bindparam("unended_at", None))
    if "after" in shape:
        mark = facts.alias()
        found = select(mark.c.seq).where(mark.c.reversed_id == bindparam("after", None))
        yield column.seq > found.scalar_subquery()


def entry_conditions(
    flavour: Flavour, shape: Shape, fact: FromClause, other: FromClause
) -> Iterator[ColumnElement[bool]]:
    column = journal.c
    if "readers" in shape:
        yield or_(column.fact.is_(None), readable(flavour, fact))
        yield or_(column.other.is_(None), readable(flavour, other))
    if "wikis" in shape:
        yield or_(column.fact.is_not(None), column.wiki.in_(values(flavour, "wikis")))
    if "about" in shape:
        seqs = select(facts.c.seq).where(facts.c.reversed_id.in_(values(flavour, "about")))
        # A union, since for an OR Postgres would read the whole journal.
        own = journal.alias().c
        naming = (select(own.seq).where(side.in_(seqs)) for side in (own.fact, own.other))
        yield column.seq.in_(union_all(*naming))
    if "actions" in shape:
        yield column.action.in_(values(flavour, "actions"))
    if "since" in shape:
        yield column.seq > bindparam("since", None)
    if "until" in shape:
        yield column.seq <= bindparam("until", None)
