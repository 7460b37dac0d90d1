"""The statements. Each is built once for each shape: see `database.py`."""

from typing import Any

from sqlalchemy import Delete, Insert, Select, Table, Update, bindparam, func, null, or_, select

from mwe_sql.database import Flavour, whole_row
from mwe_sql.filters import Shape, entry_conditions, fact_conditions, values
from mwe_sql.rows import FACT_COLUMNS
from mwe_sql.schema import facts, journal, records


def _limited(statement: Select[Any], shape: Shape) -> Select[Any]:
    return statement.limit(bindparam("limit", None)) if "limit" in shape else statement


def insert_new(flavour: Flavour, table: Table) -> Insert:
    return flavour.insert_new(table).values(whole_row(table)).inline()


def select_facts(flavour: Flavour, shape: Shape, names: Shape = FACT_COLUMNS) -> Select[Any]:
    found = select(*(facts.c[name] for name in names)).where(*fact_conditions(flavour, shape))
    return _limited(found.order_by(facts.c.seq), shape)


def count_facts(flavour: Flavour, shape: Shape) -> Select[Any]:
    found = select(facts.c.seq).where(*fact_conditions(flavour, shape))
    return select(func.count()).select_from(_limited(found, shape).subquery())


def facts_by_seq(flavour: Flavour, shape: Shape) -> Select[Any]:
    return select(*(facts.c[name] for name in FACT_COLUMNS)).where(
        facts.c.seq.in_(values(flavour, "seqs", int)),
        *fact_conditions(flavour, shape, narrowed=True),
    )


def update_fact(flavour: Flavour) -> Update:
    """Takes a row with its `seq` moved to the end."""
    row = whole_row(facts)
    return facts.update().where(facts.c.seq == row.pop("seq")).values(row)


def select_entries(flavour: Flavour, shape: Shape) -> Select[Any]:
    fact, other, entry = facts.alias(), facts.alias(), journal.c
    found = (
        select(entry.at, entry.actor, entry.action, entry.wiki)
        .add_columns(fact.c.reversed_id, other.c.reversed_id)
        .add_columns(entry.reason, entry.similarity, entry.before)
        .outerjoin(fact, fact.c.seq == entry.fact)
        .outerjoin(other, other.c.seq == entry.other)
        .where(*entry_conditions(flavour, shape, fact, other))
    )
    return _limited(found.order_by(entry.seq.desc()), shape)


def erase_reasons(flavour: Flavour) -> Update:
    seqs = values(flavour, "seqs", int)
    named = or_(journal.c.fact.in_(seqs), journal.c.other.in_(seqs))
    return journal.update().where(named).values(reason=null())


def erase_befores(flavour: Flavour) -> Update:
    own = journal.c.fact.in_(values(flavour, "seqs", int))
    return journal.update().where(own).values(before=null())


def select_records(flavour: Flavour) -> Select[Any]:
    return select(records.c.key, records.c.value).where(records.c.space == bindparam("space", None))


def select_record(flavour: Flavour) -> Select[Any]:
    return select_records(flavour).where(records.c.key == bindparam("key", None))


def delete_record(flavour: Flavour) -> Delete:
    return records.delete().where(
        records.c.space == bindparam("space", None), records.c.key == bindparam("key", None)
    )
