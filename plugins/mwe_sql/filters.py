"""A query as SQL conditions and their parameters. The names of those given are its shape."""

from collections.abc import Callable, Iterator
from typing import Any

from attrs import fields_dict
from sqlalchemy import (
    ColumnElement,
    FromClause,
    Select,
    Text,
    bindparam,
    func,
    literal_column,
    or_,
    select,
    union_all,
)

from mwe_core.seams import FactQuery, JournalQuery
from mwe_sql.database import Flavour
from mwe_sql.rows import lines, micros
from mwe_sql.schema import audiences, facts, journal

Shape = tuple[str, ...]

_OTHER_WAYS = frozenset(("wiki", "page", "limit"))
_FIELDS = {query: tuple(fields_dict(query)) for query in (FactQuery, JournalQuery)}


def parameters_of(flavour: Flavour, query: FactQuery | JournalQuery) -> dict[str, Any]:
    parameters = {}
    for name in _FIELDS[type(query)]:
        value = getattr(query, name)
        if value is not None:
            value = _STORED_AS.get(name, _same)(value)
            parameters[name] = flavour.pack(value) if isinstance(value, list) else value
    actions = getattr(query, "actions", None)
    if actions and "captured" not in actions and "about" not in parameters:
        parameters["uncommon"] = True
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
    """An expression has no index, which keeps the planner from starting at all that one reads."""
    return (rows.c.audience + 0).in_(readers_audiences(flavour))


def fact_conditions(
    flavour: Flavour, shape: Shape, *, narrowed: bool = False
) -> Iterator[ColumnElement[bool]]:
    """`narrowed` says that the statement finds its rows in a better way than by their wiki."""
    column = facts.c
    narrowed = narrowed or not {"ids", "id_ending", "after"}.isdisjoint(shape)
    # Else no column of `facts_by_audience` is left bare, or Postgres would walk all of it.
    by_audience = "readers" in shape and not narrowed and _OTHER_WAYS.isdisjoint(shape)
    if by_audience:
        yield column.audience.in_(readers_audiences(flavour))
    elif "readers" in shape:
        yield readable(flavour, facts)
    if "ids" in shape:
        yield column.reversed_id.in_(values(flavour, "ids"))
    if "id_ending" in shape:
        ending = bindparam("id_ending", None, Text)
        yield column.reversed_id.between(ending, ending + "z")
    if "statuses" in shape:
        yield (column.status if by_audience else column.status + "").in_(
            values(flavour, "statuses")
        )
    if "wiki" in shape:
        yield (column.wiki + "" if narrowed else column.wiki) == bindparam("wiki", None)
    elif "page" in shape and not narrowed:
        yield column.wiki.in_(_every_wiki())
    for name in ("page", "owner", "kind"):
        if name in shape:
            yield column[name] == bindparam(name, None)
    if "topic" in shape:
        yield flavour.contains(column.topics, bindparam("topic", None, Text))
    if "started_by" in shape:
        yield column.valid_from <= bindparam("started_by", None)
    if "unended_at" in shape:
        end = column.valid_to + 0
        yield or_(end.is_(None), end > bindparam("unended_at", None))
    if "after" in shape:
        mark = facts.alias()
        found = select(mark.c.seq).where(mark.c.reversed_id == bindparam("after", None))
        yield column.seq > found.scalar_subquery()


def _every_wiki() -> Select[Any]:
    """One seek for each, after which `facts_by_page` can find a page in any of them."""
    wiki = facts.alias().c.wiki
    found = select(func.min(wiki).label("wiki")).cte(recursive=True, nesting=True)
    following = select(func.min(wiki)).where(wiki > found.c.wiki).correlate(found)
    return select(found.union_all(select(following.scalar_subquery()).where(found.c.wiki > "")))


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
    if "uncommon" in shape:  # Written out, as in the index that leaves captures out.
        yield column.action != literal_column("'captured'")
    if "since" in shape:
        yield column.seq > bindparam("since", None)
    if "until" in shape:
        yield column.seq <= bindparam("until", None)
