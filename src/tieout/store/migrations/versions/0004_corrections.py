"""What users say about their documents."""

from alembic import op
from sqlalchemy import Column, ForeignKey, String

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "corrections",
        Column("digest", String(64), ForeignKey("originals.digest"), primary_key=True),
        Column("record", String, nullable=False),
    )
