"""What lets a question, a search and a screen read only the part of a large library that they concern."""

from alembic import op
from sqlalchemy import BigInteger, Column, ForeignKey, Integer, LargeBinary, String

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_index("ix_aliases_digest", "aliases", ["digest"])
    op.create_index("ix_ledgers_version", "ledgers", ["version"])
    op.create_table(
        "company_keys",
        Column("key", String, primary_key=True),
        Column("digest", String(64), ForeignKey("originals.digest"), primary_key=True, index=True),
    )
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
    op.create_table("changes", Column("total", Integer, nullable=False))
    op.execute("INSERT INTO changes VALUES (0)")
    op.execute("INSERT INTO indexes (digest, version) SELECT digest, 0 FROM originals")
    # The key "?" stands for those of a document that has yet to be given its own.
    op.execute("INSERT INTO company_keys (key, digest) SELECT '?', digest FROM originals")
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            "CREATE VIRTUAL TABLE passage_terms USING fts5(terms, content=passages, content_rowid=id, "
            """detail=none, columnsize=0, tokenize="ascii tokenchars '&.'")"""
        )
    else:
        op.execute("CREATE INDEX passage_terms ON passages USING gin (array_to_tsvector(string_to_array(terms, ' ')))")
