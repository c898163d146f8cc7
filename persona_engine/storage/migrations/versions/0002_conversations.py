"""Conversations and their turns."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    long_text = sa.Text().with_variant(sa.Text(2**24), "mysql").with_variant(sa.Text(2**24), "mariadb")
    op.create_table(
        "persona_engine_conversations",
        sa.Column("sender_key", sa.String(64), primary_key=True),
        sa.Column("revision", sa.String(32), nullable=False),
        sa.Column("active_at", sa.BigInteger, nullable=False),
        sa.Column("sender", sa.Text, nullable=False),
        sa.Column("window_events", long_text, nullable=False),
    )
    op.create_table(
        "persona_engine_turns",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("sender_key", sa.String(64), nullable=False),
        sa.Column("events", long_text, nullable=False),
    )
    op.create_index("persona_engine_by_sender", "persona_engine_turns", ["sender_key", "id"])
