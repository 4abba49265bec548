"""House definitions, conversations, and the cache of market data."""

from alembic import op
from sqlalchemy import BigInteger, Column, ForeignKey, Integer, LargeBinary, String

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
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
    op.create_table(
        "cached_replies",
        Column("key", String, primary_key=True),
        Column("expires", BigInteger, nullable=False),
        Column("content", LargeBinary, nullable=False),
    )
