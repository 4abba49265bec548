"""The library's tables, as the newest migration leaves them."""

from sqlalchemy import BigInteger, Column, ForeignKey, Integer, LargeBinary, MetaData, String, Table

REVISION = "0004"

metadata = MetaData()

# What the user gave us. Everything else can be rebuilt from it.
originals = Table(
    "originals",
    metadata,
    Column("digest", String(64), primary_key=True),
    Column("name", String, nullable=False, unique=True),
    Column("filename", String, nullable=False),
    Column("content", LargeBinary, nullable=False),  # zlib
)

# The other names under which the same bytes were added.
aliases = Table(
    "aliases",
    metadata,
    Column("name", String, primary_key=True),
    Column("digest", String(64), ForeignKey("originals.digest"), nullable=False, index=True),
)

ledgers = Table(
    "ledgers",
    metadata,
    Column("digest", String(64), ForeignKey("originals.digest"), primary_key=True),
    Column("version", Integer, nullable=False, index=True),  # of the code that derived it
    Column("entry", LargeBinary, nullable=False),  # MessagePack
    Column("ledger", LargeBinary, nullable=False),  # zlib of MessagePack
)

# The ways to write each document's company, so that a question finds its filings without listing the library.
company_keys = Table(
    "company_keys",
    metadata,
    Column("key", String, primary_key=True),
    Column("digest", String(64), ForeignKey("originals.digest"), primary_key=True, index=True),
)

# What searches and screens of the whole library read in place of a document's ledger.
indexes = Table(
    "indexes",
    metadata,
    Column("digest", String(64), ForeignKey("originals.digest"), primary_key=True),
    Column("version", Integer, nullable=False, index=True),  # 0 until it is made, with the columns below empty
    Column("number", Integer, unique=True),  # never used again; the upper half of its passages' ids
    Column("company", String),
    Column("codes", LargeBinary),  # each passage's vector, a bit for each dimension
    Column("lines", LargeBinary),  # a ledger of its standard lines alone
)

# The database's own inverted index of `terms` is made by the migration, and used in `passage_terms.py`.
passages = Table(
    "passages",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True, autoincrement=False),
    Column("terms", String, nullable=False),
    Column("content", LargeBinary, nullable=False),  # zlib of MessagePack
)

# One row, which counts the changes to documents. What a process has read still holds while it is the same.
changes = Table("changes", metadata, Column("total", Integer, nullable=False))

# The user's own work. Unlike a ledger, none of it can be rebuilt.
corrections = Table(
    "corrections",
    metadata,
    Column("digest", String(64), ForeignKey("originals.digest"), primary_key=True),
    Column("record", String, nullable=False),  # JSON: what was set for the document, and the CIK that it was fetched by
)

definitions = Table(
    "definitions",
    metadata,
    Column("name", String, primary_key=True),
    Column("formula", String, nullable=False),
)

conversations = Table(
    "conversations",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("title", String, nullable=False),
    Column("updated", BigInteger, nullable=False),  # Unix microseconds
)

turns = Table(
    "turns",
    metadata,
    Column("conversation", String(32), ForeignKey("conversations.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("record", String, nullable=False),  # JSON: the question and its answer, as they were shown
)

# Replies of market-data services. Any of them may be dropped.
cached_replies = Table(
    "cached_replies",
    metadata,
    Column("key", String, primary_key=True),
    Column("expires", BigInteger, nullable=False),  # Unix seconds
    Column("content", LargeBinary, nullable=False),
)
