"""Vector search through pgvector's HNSW index, where the extension is installed.

The index is on a copy of the vectors in `embeddings_N`, for N dimensions. The first write of a
vector that finds the extension makes and fills that table, so it may be installed at any time.
"""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import orjson
from sqlalchemy import (
    BigInteger,
    Column,
    Delete,
    Double,
    Insert,
    MetaData,
    ScalarSelect,
    Select,
    Table,
    Text,
    TextClause,
    bindparam,
    cast,
    column,
    select,
    text,
)
from sqlalchemy.sql import ClauseElement

from mwe_core.seams import FactQuery, Vectors
from mwe_postgres.connections import SCHEMA
from mwe_sql import schema
from mwe_sql.database import Flavour, Link
from mwe_sql.filters import Shape, fact_conditions, parameters_of, values
from mwe_sql.vector_index import VectorIndex

if TYPE_CHECKING:
    from mwe_sql.matrix import Ranking

_MOST_DIMENSIONS = 2000  # These two limits are pgvector's.
_WIDEST_WALK = 1000
_NARROWEST_WALK = 200
_WALK_PER_HIT = 10
_TRUSTED_PER_HIT = 2  # The far end of what a walk finds has too many gaps.
_LARGEST_BATCH = 32  # For more, one product in memory is quicker than a walk for each.
_COPIED_AT_ONCE = 4096


class HnswIndex(VectorIndex):
    def put(self, link: Link, seqs: Sequence[int], rows: Vectors) -> None:
        super().put(link, seqs, rows)
        size = rows.shape[1]
        indexed, possible = _state(link, size)
        if indexed:
            link.run(_delete, size, seqs=link.flavour.pack(seqs))
            _copy(link, seqs, rows)
        elif possible and size <= _MOST_DIMENSIONS:
            _build(link, size)

    def remove(self, link: Link, seqs: Sequence[int]) -> None:
        if size := _indexed_size(link):
            link.run(_delete, size, seqs=link.flavour.pack(seqs))
        super().remove(link, seqs)

    def clear(self, link: Link) -> None:
        if size := _indexed_size(link):  # Not dropped: open snapshots may be reading it.
            link.clear(_embeddings(size))
        super().clear(link)

    def nearest(self, link: Link, rows: Vectors, query: FactQuery, limit: int) -> list[Ranking]:
        size = rows.shape[1]
        if len(rows) > _LARGEST_BATCH or _indexed_size(link) != size:
            return super().nearest(link, rows, query, limit)
        filters = parameters_of(link.flavour, query)
        shape, width = tuple(filters), max(_NARROWEST_WALK, _WALK_PER_HIT * limit)
        walks, trusted = width <= _WIDEST_WALK, _TRUSTED_PER_HIT * limit
        if walks:
            link.run(_statement, f"SET LOCAL hnsw.ef_search = {width}")
        rankings = []
        for row in rows:
            given = filters | {"vector": _as_text(row), "best": limit}
            found = link.run(_walk, size, shape, trusted=trusted, **given) if walks else []
            # The walk knows no filter. If too few of its finds pass, all that pass are scored.
            if len(found) < limit:
                found = link.run(_scan, size, shape, **given)
            rankings.append(found)
        return rankings


def _state(link: Link, size: int) -> tuple[bool, bool]:
    """Whether this snapshot has the index, and whether it could be made."""
    found = link.run(_select_state, index=f"{SCHEMA}.embeddings_{size}_hnsw")
    return found[0] if found else (False, False)


def _indexed_size(link: Link) -> int | None:
    from mwe_sql.vectors import dimensions

    size = dimensions(link)
    return size if size and _state(link, size)[0] else None


def _build(link: Link, size: int) -> None:
    from mwe_sql.vectors import stacked

    name, last = _embeddings(size).name, 0
    # In a DO block, since psycopg discards its prepared statements when it sees a DROP or ALTER
    # finish, which in a pipeline takes with it those that were prepared meanwhile.
    link.run(
        _statement,
        f"""DO $$ BEGIN
            DROP TABLE IF EXISTS {SCHEMA}.{name};  -- DROP EXTENSION leaves it behind.
            CREATE TABLE {name} (fact bigint PRIMARY KEY, vector vector({size}));
            ALTER TABLE {name} ALTER vector SET STATISTICS 0;
        END $$""",
    )
    while found := link.run(_stored_after, seq=last):
        seqs, blobs = zip(*found, strict=True)
        _copy(link, seqs, stacked(blobs, size))
        last = seqs[-1]
    link.run(_statement, f"CREATE INDEX {name}_hnsw ON {name} USING hnsw (vector vector_ip_ops)")


def _copy(link: Link, seqs: Sequence[int], rows: Vectors) -> None:
    copied = zip(seqs, map(_as_text, rows), strict=True)
    link.run_each(_insert, rows.shape[1], rows=copied)


def _as_text(row: Vectors) -> str:
    return orjson.dumps(row.astype("float32"), option=orjson.OPT_SERIALIZE_NUMPY).decode()


@cache
def _embeddings(size: int) -> Table:
    return Table(f"embeddings_{size}", MetaData(), Column("fact", BigInteger), Column("vector"))


def _given_vector() -> ScalarSelect[Any]:
    """Sent as text, so that a prepared statement outlives a reinstalled extension. The subquery
    has it parsed once, not for each row."""
    from pgvector.sqlalchemy import VECTOR

    return select(cast(cast(bindparam("vector", None), Text), VECTOR())).scalar_subquery()


def _insert(flavour: Flavour, size: int) -> Insert:
    return _embeddings(size).insert().values(fact=bindparam("fact", None), vector=_given_vector())


def _statement(flavour: Flavour, sql: str) -> TextClause:
    return text(sql)


def _select_state(flavour: Flavour) -> ClauseElement:
    # to_regclass alone would see an index that is newer than the snapshot.
    return (
        text(
            "SELECT EXISTS (SELECT FROM pg_class WHERE oid = to_regclass(:index)), "
            "to_regtype('vector') IS NOT NULL AND EXISTS (SELECT FROM pg_am WHERE amname = 'hnsw') "
            f"AND has_schema_privilege('{SCHEMA}', 'CREATE')"
        )
        .bindparams(index=None)
        .columns(column("indexed"), column("possible"))
    )


def _stored_after(flavour: Flavour) -> Select[Any]:
    fact = schema.vectors.c.fact
    later = select(schema.vectors).where(fact > bindparam("seq", None))
    return later.order_by(fact).limit(_COPIED_AT_ONCE)


def _delete(flavour: Flavour, size: int) -> Delete:
    table = _embeddings(size)
    return table.delete().where(table.c.fact.in_(values(flavour, "seqs", int)))


def _distances(size: int) -> Select[Any, Any]:
    """`<#>` is the dot product, negated."""
    own = _embeddings(size).c
    distance = own.vector.op("<#>", return_type=Double)(_given_vector())
    return select(own.fact, distance.label("distance"))


def _walk(flavour: Flavour, size: int, shape: Shape) -> Select[Any, Any]:
    near = _distances(size).order_by("distance").limit(bindparam("trusted", None))
    return _best(flavour, near, shape)


def _scan(flavour: Flavour, size: int, shape: Shape) -> Select[Any, Any]:
    return _best(flavour, _distances(size), shape)


def _best(flavour: Flavour, distances: Select[Any, Any], shape: Shape) -> Select[Any, Any]:
    """Ordered by the score, which the index cannot serve as it would the distance."""
    near, facts = distances.subquery(), schema.facts
    score = (-near.c.distance).label("score")
    return (
        select(near.c.fact, score)
        .join(facts, facts.c.seq == near.c.fact)
        .where(*fact_conditions(flavour, shape))
        .order_by(score.desc(), near.c.fact.desc())
        .limit(bindparam("best", None))
    )
