"""Upgrades a database to this release's schema. Each migration is `versions/NNNN_name.py`, with revision NNNN."""

from pathlib import Path
from threading import Lock

from sqlalchemy import Connection, column, inspect, select, table

from persona_engine.errors import PersonaError
from persona_engine.storage.database import Database

VERSION_TABLE = "persona_engine_alembic_version"
_SCRIPT_DIRECTORY = Path(__file__).parent
REVISIONS = sorted(path.name[:4] for path in _SCRIPT_DIRECTORY.glob("versions/[0-9]*.py"))

_alembic_lock = Lock()  # alembic keeps its context in module globals


def migrate_database(database: Database) -> None:
    with database.open_connection() as connection:
        revision = _get_revision(connection)
    if revision == REVISIONS[-1]:
        return
    if revision is not None and revision not in REVISIONS:
        raise PersonaError(
            f"The persona database at {database} is from a newer release (schema {revision}; this release knows "
            f"{REVISIONS[-1]}). Upgrade persona-engine to use it."
        )

    # Imported lazily: Alembic is slow to import and rarely needed.
    from alembic import command
    from alembic.config import Config

    # Alembic reads the revision again under the lock, so a concurrent second process applies no migration.
    with _alembic_lock, database.begin_exclusive_transaction() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(_SCRIPT_DIRECTORY).replace("%", "%%"))
        command.upgrade(config, "head")


def _get_revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    return connection.scalar(select(column("version_num")).select_from(table(VERSION_TABLE)))
