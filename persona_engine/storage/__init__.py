"""Persona storage: the YAML files that admins write, and the database that the bot reads.

`persona_files` imports pydantic and ruamel.yaml, so it is imported only by code that reads or writes YAML.
"""

from pathlib import Path

from persona_engine.errors import PersonaError
from persona_engine.paths import find_project, is_in_project
from persona_engine.storage.database import Database
from persona_engine.storage.migrations import migrate_database
from persona_engine.storage.rows import PersonaVersion, SaveResult
from persona_engine.storage.store import PersonaStore
from persona_engine.storage.sync import is_owned_by_other_projects, sync_personas
from persona_engine.storage.urls import get_configured_url, get_database_url

__all__ = ["PersonaStore", "PersonaVersion", "SaveResult", "open_store"]


def open_store(project: Path | None = None) -> PersonaStore:
    """Open `PERSONA_DATABASE_URL` or the project's SQLite file, migrate it, and import the entries that changed."""
    is_outside_project = project is None and not is_in_project()
    project = find_project() if project is None else project.resolve()
    database = Database(get_database_url(project))
    try:
        migrate_database(database)
        # A command run from the wrong directory must not import the shipped personas into another bot's database.
        if not (get_configured_url() and is_outside_project and is_owned_by_other_projects(database, project)):
            sync_personas(database, project)
    except PersonaError:
        database.close()
        raise
    return PersonaStore(database)
