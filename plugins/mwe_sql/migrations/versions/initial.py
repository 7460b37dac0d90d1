"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    def row_key(name: str) -> sa.Column[int]:
        number = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
        return sa.Column(name, number, primary_key=True, autoincrement=False)

    def required(kind: type, *names: str) -> list[sa.Column[object]]:
        return [sa.Column(name, kind, nullable=False) for name in names]

    bytewise = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
    op.create_table(
        "facts",
        row_key("seq"),
        *required(sa.BigInteger, "audience"),
        *required(sa.Text, "status"),
        *required(sa.BigInteger, "valid_from"),
        sa.Column("valid_to", sa.BigInteger),
        *required(sa.Integer, "term_count"),
        sa.Column("reversed_id", bytewise, nullable=False),
        *required(sa.Text, "wiki"),
        sa.Column("page", sa.Text),
        *required(sa.Text, "kind", "owner", "sender", "allow", "topics"),
        *required(sa.BigInteger, "created"),
        sa.Column("verified", sa.BigInteger),
        sa.Column("superseded_by", sa.Text),
        sa.Column("decay_reason", sa.Text),
        sa.Column("external_id", sa.Text),
        *required(sa.Text, "text", "terms"),
    )
    op.create_index("facts_by_id", "facts", ["reversed_id"], unique=True)
    op.create_index("facts_by_page", "facts", ["wiki", "page"])
    op.create_index("facts_by_audience", "facts", ["audience", "status", "valid_to"])
    op.create_table(
        "audiences",
        sa.Column("principal", sa.Text, primary_key=True),
        sa.Column("audience", sa.BigInteger, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "recent_keys",
        row_key("seq"),
        *required(sa.BigInteger, "token"),
        *required(sa.LargeBinary, "entries"),
    )
    op.create_table("key_blocks", row_key("first"), *required(sa.LargeBinary, "entries"))
    op.create_table("vectors", row_key("fact"), *required(sa.LargeBinary, "vector"))
    op.create_table(
        "vector_log", row_key("seq"), *required(sa.BigInteger, "token"), *required(sa.Text, "facts")
    )
    op.create_table(
        "journal",
        row_key("seq"),
        *required(sa.BigInteger, "at"),
        *required(sa.Text, "actor", "action", "wiki"),
        sa.Column("fact", sa.BigInteger),
        sa.Column("other", sa.BigInteger),
        sa.Column("reason", sa.Text),
        sa.Column("similarity", sa.Double),
        sa.Column("before", sa.Text),
    )
    op.create_index("journal_by_fact", "journal", ["fact"])
    for columns, where in (
        (["action", "seq"], sa.text("action != 'captured'")),
        (["other"], sa.text("other IS NOT NULL")),
    ):
        name = f"journal_by_{columns[0]}"
        op.create_index(name, "journal", columns, sqlite_where=where, postgresql_where=where)
    op.create_table(
        "records",
        sa.Column("space", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        *required(sa.Text, "value"),
    )
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            "CREATE VIRTUAL TABLE words USING "
            "fts5(terms, content=facts, content_rowid=seq, tokenize=ascii, columnsize=0)"
        )
        op.execute("CREATE VIRTUAL TABLE occurrences USING fts5vocab(words, instance)")
    else:
        op.execute("CREATE INDEX facts_by_term ON facts USING gin (string_to_array(terms, ' '))")
        # By its statistics, every reader would have the largest audience, and no use for an index.
        op.execute("ALTER TABLE facts ALTER audience SET STATISTICS 0")
        # The planner's statistics hold sample values, which would outlive a purge.
        op.execute("ALTER INDEX facts_by_term ALTER 1 SET STATISTICS 0")
        for table, names in {
            "facts": ("text", "terms", "topics"),
            "journal": ("reason", "before"),
            "records": ("value",),
            "key_blocks": ("entries",),
            "recent_keys": ("entries",),
            "vectors": ("vector",),
        }.items():
            for name in names:
                op.execute(f'ALTER TABLE {table} ALTER "{name}" SET STATISTICS 0')
