"""The schema after the latest migration. The table name prefix lets other programs share the database."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Index,
    Integer,
    MetaData,
    SmallInteger,
    String,
    Table,
    Text,
)

from persona_engine.persona import TRAITS

metadata = MetaData()


def _create_persona_columns() -> list[Column]:
    return [
        Column("name", String(64), nullable=False),
        Column("description", Text, nullable=False),
        *(Column(trait, SmallInteger, nullable=False) for trait in TRAITS),
        Column("is_default", Boolean, nullable=False),
        Column("is_public", Boolean, nullable=False),
    ]


# The current version of each persona that is not deleted.
personas = Table(
    "persona_engine_personas",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name_key", String(64), nullable=False),
    *_create_persona_columns(),
)
Index("persona_engine_by_name", personas.c.name_key, unique=True)
Index("persona_engine_by_default", personas.c.is_public, personas.c.is_default.desc(), personas.c.id)

# Every saved version. Append-only.
versions = Table(
    "persona_engine_versions",
    metadata,
    Column("name_key", String(64), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("saved_at", DateTime, nullable=False),
    *_create_persona_columns(),
)

# The fingerprints of the entries that each project has synced, oldest first. Append-only.
synced = Table(
    "persona_engine_synced",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("project_key", String(64), nullable=False),
    Column("name_key", String(64), nullable=False),
    Column("fingerprint", String(64), nullable=False),
)

# ASCII-escaped JSON, so that every database accepts a NUL or a lone surrogate. MySQL's TEXT is limited to 64 KB.
_JSON = Text().with_variant(Text(2**24), "mysql").with_variant(Text(2**24), "mariadb")

# The recent events of each conversation, from which its tracker is restored.
conversations = Table(
    "persona_engine_conversations",
    metadata,
    Column("sender_key", String(64), primary_key=True),
    Column("revision", String(32), nullable=False),
    Column("active_at", BigInteger, nullable=False),  # Unix time, in seconds
    Column("sender", Text, nullable=False),
    Column("window_events", _JSON, nullable=False),
)

# Every event of every conversation, one row per turn.
turns = Table(
    "persona_engine_turns",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("sender_key", String(64), nullable=False),
    Column("events", _JSON, nullable=False),
)
Index("persona_engine_by_sender", turns.c.sender_key, turns.c.id)
