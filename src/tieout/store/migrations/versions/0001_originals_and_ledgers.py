"""Originals, their other names, and the ledgers derived from them."""

from alembic import op
from sqlalchemy import Column, ForeignKey, Integer, LargeBinary, String

revision = "0001"
down_revision = None


def upgrade() -> None:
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
        Column("digest", String(64), ForeignKey("originals.digest"), nullable=False),
    )
    op.create_table(
        "ledgers",
        Column("digest", String(64), ForeignKey("originals.digest"), primary_key=True),
        Column("version", Integer, nullable=False),
        Column("entry", LargeBinary, nullable=False),
        Column("ledger", LargeBinary, nullable=False),
    )
