"""The library's tables, as the newest migration leaves them."""

from sqlalchemy import Column, ForeignKey, Integer, LargeBinary, MetaData, String, Table

REVISION = "0001"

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
    Column("digest", String(64), ForeignKey("originals.digest"), nullable=False),
)

ledgers = Table(
    "ledgers",
    metadata,
    Column("digest", String(64), ForeignKey("originals.digest"), primary_key=True),
    Column("version", Integer, nullable=False),  # of the code that derived it
    Column("entry", LargeBinary, nullable=False),  # MessagePack
    Column("ledger", LargeBinary, nullable=False),  # zlib of MessagePack
)
