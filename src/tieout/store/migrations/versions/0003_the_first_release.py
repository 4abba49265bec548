"""The tables of the first release. `schema.py` says what each is for."""

from alembic import op
from sqlalchemy import BigInteger, Column, ForeignKey, Integer, LargeBinary, String

revision = "0003"
down_revision = None


def upgrade() -> None:
    _documents()
    _index()
    _users_work()
    op.create_table(
        "cached_replies",
        Column("key", String, primary_key=True),
        Column("expires", BigInteger, nullable=False),
        Column("content", LargeBinary, nullable=False),
    )


def _documents() -> None:
    op.create_table(
        "originals",
        Column("digest", String(64), primary_key=True),
        Column("name", String, nullable=False, unique=True),
        Column("filename", String, nullable=False),
        Column("content", LargeBinary, nullable=False),
    )
    op.create_table(
        "aliases",
        Column("name", String, primary_key=True),
        Column("digest", String(64), ForeignKey("originals.digest"), nullable=False, index=True),
    )
    op.create_table(
        "ledgers",
        Column("digest", String(64), ForeignKey("originals.digest"), primary_key=True),
        Column("version", Integer, nullable=False, index=True),
        Column("entry", LargeBinary, nullable=False),
        Column("ledger", LargeBinary, nullable=False),
    )
    op.create_table(
        "company_keys",
        Column("key", String, primary_key=True),
        Column("digest", String(64), ForeignKey("originals.digest"), primary_key=True, index=True),
    )
    op.create_table("changes", Column("total", Integer, nullable=False))
    op.execute("INSERT INTO changes VALUES (0)")


def _index() -> None:
    op.create_table(
        "indexes",
        Column("digest", String(64), ForeignKey("originals.digest"), primary_key=True),
        Column("version", Integer, nullable=False, index=True),
        Column("number", Integer, unique=True),
        Column("company", String),
        Column("codes", LargeBinary),
        Column("lines", LargeBinary),
    )
    op.create_table(
        "passages",
        Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True, autoincrement=False),
        Column("terms", String, nullable=False),
        Column("content", LargeBinary, nullable=False),
    )
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            "CREATE VIRTUAL TABLE passage_terms USING fts5(terms, content=passages, content_rowid=id, "
            """detail=none, columnsize=0, tokenize="ascii tokenchars '&.'")"""
        )
    else:
        op.execute("CREATE INDEX passage_terms ON passages USING gin (array_to_tsvector(string_to_array(terms, ' ')))")


def _users_work() -> None:
    op.create_table(
        "definitions",
        Column("name", String, primary_key=True),
        Column("formula", String, nullable=False),
    )
    op.create_table(
        "conversations",
        Column("id", String(32), primary_key=True),
        Column("title", String, nullable=False),
        Column("updated", BigInteger, nullable=False),
    )
    op.create_table(
        "turns",
        Column("conversation", String(32), ForeignKey("conversations.id"), primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("record", String, nullable=False),
    )
