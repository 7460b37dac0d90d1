"""The tables. A change here needs a migration, and `REVISION` names the newest."""

from sqlalchemy import (
    BigInteger,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

REVISION = "0001"

# SQLite keeps a row under its primary key only if that is spelt INTEGER.
Number = BigInteger().with_variant(Integer(), "sqlite")
# Compared byte by byte, so that a range of keys is the keys with one prefix.
Bytewise = Text().with_variant(Text(collation="C"), "postgresql")

metadata = MetaData()

# Times are microseconds since 1970. Columns that a search reads come before the long ones.
facts = Table(
    "facts",
    metadata,
    Column("seq", Number, primary_key=True, autoincrement=False),
    Column("audience", BigInteger, nullable=False),
    Column("status", Text, nullable=False),
    Column("valid_from", BigInteger, nullable=False),
    Column("valid_to", BigInteger),
    Column("term_count", Integer, nullable=False),
    # Backwards, so that one index finds a fact by its id or by any ending of it.
    Column("reversed_id", Bytewise, nullable=False),
    Column("wiki", Text, nullable=False),
    Column("page", Text),
    Column("kind", Text, nullable=False),
    Column("owner", Text, nullable=False),
    Column("sender", Text, nullable=False),
    Column("allow", Text, nullable=False),
    Column("topics", Text, nullable=False),
    Column("created", BigInteger, nullable=False),
    Column("verified", BigInteger),
    Column("superseded_by", Text),
    Column("decay_reason", Text),
    Column("external_id", Text),
    Column("text", Text, nullable=False),
    Column("terms", Text, nullable=False),
    Index("facts_by_id", "reversed_id", unique=True),
    Index("facts_by_page", "wiki", "page"),
    Index("facts_by_audience", "audience", "status", "valid_to"),
)

# Facts with the same readers share an audience, so the reader filter is one integer lookup.
audiences = Table(
    "audiences",
    metadata,
    Column("principal", Text, primary_key=True),
    Column("audience", BigInteger, primary_key=True),
    sqlite_with_rowid=False,
)

# See `buckets.py`.
recent_keys = Table(
    "recent_keys",
    metadata,
    Column("seq", Number, primary_key=True, autoincrement=False),
    Column("token", BigInteger, nullable=False),
    Column("entries", LargeBinary, nullable=False),
)

# See `key_levels.py`.
key_blocks = Table(
    "key_blocks",
    metadata,
    Column("first", Number, primary_key=True, autoincrement=False),
    Column("entries", LargeBinary, nullable=False),
)

vectors = Table(
    "vectors",
    metadata,
    Column("fact", Number, primary_key=True, autoincrement=False),
    Column("vector", LargeBinary, nullable=False),
)

# See `vectors.py`.
vector_log = Table(
    "vector_log",
    metadata,
    Column("seq", Number, primary_key=True, autoincrement=False),
    Column("token", BigInteger, nullable=False),
    Column("facts", Text, nullable=False),
)

journal = Table(
    "journal",
    metadata,
    Column("seq", Number, primary_key=True, autoincrement=False),
    Column("at", BigInteger, nullable=False),
    Column("actor", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("wiki", Text, nullable=False),
    Column("fact", BigInteger),
    Column("other", BigInteger),
    Column("reason", Text),
    Column("similarity", Double),
    Column("before", Text),
    Index("journal_by_fact", "fact"),
    # These leave captures out: the migration says so, since it would load another dialect here.
    Index("journal_by_action", "action", "seq"),
    Index("journal_by_other", "other"),
)

records = Table(
    "records",
    metadata,
    Column("space", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("value", Text, nullable=False),
)
