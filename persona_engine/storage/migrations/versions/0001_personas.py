"""Personas, their versions, and the entries that projects have synced."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _create_persona_columns() -> list[sa.Column]:
    traits = ("openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism")
    return [
        sa.Column("name", sa.String(64), nullable=False),
        sa.Column("description", sa.Text, nullable=False),
        *(sa.Column(trait, sa.SmallInteger, nullable=False) for trait in traits),
        sa.Column("is_default", sa.Boolean, nullable=False),
        sa.Column("is_public", sa.Boolean, nullable=False),
    ]


def upgrade() -> None:
    op.create_table(
        "persona_engine_personas",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name_key", sa.String(64), nullable=False),
        *_create_persona_columns(),
        mysql_charset="utf8mb4",
    )
    op.create_index("persona_engine_by_name", "persona_engine_personas", ["name_key"], unique=True)
    op.create_index(
        "persona_engine_by_default", "persona_engine_personas", ["is_public", sa.text("is_default DESC"), "id"]
    )
    op.create_table(
        "persona_engine_versions",
        sa.Column("name_key", sa.String(64), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("saved_at", sa.DateTime, nullable=False),
        *_create_persona_columns(),
        mysql_charset="utf8mb4",
    )
    op.create_table(
        "persona_engine_synced",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("project_key", sa.String(64), nullable=False),
        sa.Column("name_key", sa.String(64), nullable=False),
        sa.Column("fingerprint", sa.String(64), nullable=False),
    )
