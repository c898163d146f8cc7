"""The scratch database. It is initialized with the personas that the bot would have at its next start."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Table, inspect, select
from sqlalchemy.engine import URL

from persona_engine.paths import find_project, is_in_project
from persona_engine.storage import PersonaStore, tables
from persona_engine.storage.database import Database
from persona_engine.storage.migrations import migrate_database
from persona_engine.storage.sync import is_owned_by_other_projects, sync_personas
from persona_engine.storage.urls import get_configured_url, get_database_url

# Conversations are not copied.
_PERSONA_TABLES = (tables.personas, tables.versions, tables.synced)

type Rows = dict[Table, list[dict[str, Any]]]


class ScratchDatabase:
    def __init__(self, directory: Path) -> None:
        self.file = directory / "personas.db"
        self._database = Database(URL.create("sqlite", database=str(self.file)))
        self.url = str(self._database.url)
        self.personas = PersonaStore(self._database)

    def copy_personas(self) -> None:
        """Copy the real database's personas without writing to it, as `open_store` would by migrating and syncing."""
        project = find_project()
        migrate_database(self._database)
        source_url = get_database_url(project)
        if (
            source_url.get_backend_name() != "sqlite"
            or "uri" in source_url.query
            or Path(source_url.database or "").is_file()
        ):
            with closing(Database(source_url)) as database:
                self._replace_rows(_read_rows(database))
        if is_in_project() or not (get_configured_url() and is_owned_by_other_projects(self._database, project)):
            sync_personas(self._database, project)

    @contextmanager
    def preserve_personas(self) -> Iterator[None]:
        """Revert any change to the personas when the block exits."""
        snapshot = _read_rows(self._database)
        try:
            yield
        finally:
            if _read_rows(self._database) != snapshot:
                self._replace_rows(snapshot)

    def close(self) -> None:
        self._database.close()

    def _replace_rows(self, rows: Rows) -> None:
        with self._database.begin_exclusive_transaction() as connection:
            for table, content in rows.items():
                connection.execute(table.delete())
                if content:
                    connection.execute(table.insert(), content)


def _read_rows(database: Database) -> Rows:
    with database.open_connection() as connection:
        existing_tables = [table for table in _PERSONA_TABLES if inspect(connection).has_table(table.name)]
        return {table: [dict(row) for row in connection.execute(select(table)).mappings()] for table in existing_tables}
