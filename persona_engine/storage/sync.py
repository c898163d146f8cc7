"""At startup, imports the entries of a project's persona files that changed since that project's last sync."""

import json
import os
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path

from sqlalchemy import Connection, select

from persona_engine.errors import PersonaError
from persona_engine.paths import PERSONA_DIRECTORY
from persona_engine.persona import Persona
from persona_engine.storage.database import Database
from persona_engine.storage.names import hash_name
from persona_engine.storage.rows import write_versions
from persona_engine.storage.tables import synced

# The `name_key` of the row that ends each sync. Its fingerprint is a hash of the files' bytes.
_FILES_KEY = "files"


def sync_personas(database: Database, project: Path) -> None:
    """With unchanged files, this parses no YAML, takes no lock, and works on a read-only database."""
    if not (paths := find_persona_files(project)):
        return
    project_key, files_hash = _hash_project(project), _hash_files(paths)
    latest = select(synced.c.fingerprint).where(synced.c.project_key == project_key).order_by(synced.c.id.desc())
    with database.open_connection() as connection:
        if connection.scalar(latest.limit(1)) == files_hash:
            return

    from persona_engine.storage.persona_files import read_personas

    if not (entries := read_personas(paths)):
        return
    # If a file changed while it was being parsed, the hash does not describe `entries`.
    is_hash_valid = _hash_files(paths) == files_hash
    with database.open_connection() as connection:
        records, _ = _find_changes(connection, project_key, entries)
    # Storing the hash alone is only an optimization, so its failure is ignored.
    ignored_errors = [] if records else [PersonaError]
    with suppress(*ignored_errors), database.begin_exclusive_transaction() as connection:
        records, personas = _find_changes(connection, project_key, entries)  # another process may have synced first
        write_versions(connection, personas)
        records.append({"name_key": _FILES_KEY, "fingerprint": files_hash if is_hash_valid else ""})
        connection.execute(synced.insert().values(project_key=project_key), records)


def is_owned_by_other_projects(database: Database, project: Path) -> bool:
    """Return whether other projects have synced to `database` and `project` never has."""
    with database.open_connection() as connection:
        project_keys = connection.scalars(select(synced.c.project_key).distinct()).all()
    return bool(project_keys) and _hash_project(project) not in project_keys


def find_persona_files(project: Path) -> list[Path]:
    directory = project / PERSONA_DIRECTORY
    try:
        paths = sorted(directory.iterdir())
    except FileNotFoundError, NotADirectoryError:
        return []
    except OSError as error:
        raise PersonaError(f"Cannot read {directory}: {error.strerror}. Check its permissions.") from error
    # Editors and macOS create hidden files with the same suffix.
    return [path for path in paths if path.suffix.lower() in (".yml", ".yaml") and not path.name.startswith(".")]


def _find_changes(
    connection: Connection, project_key: str, entries: list[Persona]
) -> tuple[list[dict[str, str]], list[Persona]]:
    """Return the sync records to insert and the personas to import."""
    rows = connection.execute(select(synced).order_by(synced.c.id)).all()
    project_fingerprints = {row.name_key: row.fingerprint for row in rows if row.project_key == project_key}
    all_fingerprints = {row.fingerprint for row in rows}
    records, personas = [], []
    for persona in entries:
        key, fingerprint = hash_name(persona.name), _hash_entry(persona)
        if project_fingerprints.get(key) == fingerprint:
            continue
        records.append({"name_key": key, "fingerprint": fingerprint})
        # A moved or cloned project has a new `project_key`, but its entries were already imported under the old one.
        if key in project_fingerprints or fingerprint not in all_fingerprints:
            personas.append(persona)
    return records, personas


def _hash_project(project: Path) -> str:
    return sha256(os.fsencode(project)).hexdigest()


def _hash_files(paths: list[Path]) -> str:
    digest = sha256()
    for path in paths:
        try:
            with path.open("rb") as file:
                digest.update(file_digest(file, sha256).digest())
        except OSError:  # the hash then matches no stored one, and `read_personas` reports the error
            digest.update(b"unreadable")
    return digest.hexdigest()


def _hash_entry(persona: Persona) -> str:
    """Hash the entry's values, not its formatting. A change to this encoding would re-import every entry."""
    values = [persona.name, persona.description, persona.scores, persona.default, persona.public]
    return sha256(json.dumps(values).encode()).hexdigest()
