"""The personas in the database, and their version history."""

import shlex
from collections.abc import Iterable
from dataclasses import replace

from sqlalchemy import Connection, bindparam, false, func, select, true

from persona_engine.errors import PersonaError
from persona_engine.persona import Persona
from persona_engine.storage import tables
from persona_engine.storage.database import Database
from persona_engine.storage.names import find_closest_match, hash_name, normalize_name, quote_text
from persona_engine.storage.rows import PersonaRow, PersonaVersion, SaveResult, to_persona, to_version, write_versions
from persona_engine.storage.validation import validate_personas

_personas, _versions = tables.personas, tables.versions
_BY_NAME = select(_personas).where(_personas.c.name_key == bindparam("key"))
_DEFAULT_FIRST = select(_personas).order_by(_personas.c.is_default.desc(), _personas.c.id)
_PUBLIC = _DEFAULT_FIRST.where(_personas.c.is_public == true())
_PRIVATE = _DEFAULT_FIRST.where(_personas.c.is_public == false())
_DEFAULT = _PUBLIC.limit(1)
_HISTORY = select(_versions).where(_versions.c.name_key == bindparam("key")).order_by(_versions.c.number)


class PersonaStore:
    """Nothing is cached, so each call sees other processes' changes. Thread-safe.

    Names match in any letter case and Unicode form. Every failure is a `PersonaError`.
    """

    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, name: str) -> Persona | None:
        with self._database.open_connection() as connection:
            return _find_persona(connection, name)

    def get(self, name: str) -> Persona:
        """The error suggests the closest name, which may be private, so use `find` for a visitor's input."""
        with self._database.open_connection() as connection:
            return _get_persona(connection, name)

    def default(self) -> Persona:
        """Return the persona marked as the default or, if none is, the oldest public one."""
        with self._database.open_connection() as connection:
            row = connection.execute(_DEFAULT).first()
        if row is None:
            raise PersonaError("There is no public persona to answer by default. Add one: persona import FILE")
        return to_persona(row)

    def first(self, limit: int, *, public_only: bool) -> list[Persona]:
        """Return the default, then the others by name. `limit` drops private personas first, then the newest."""
        with self._database.open_connection() as connection:
            public = connection.execute(_PUBLIC.limit(limit)).all()
            private = [] if public_only else connection.execute(_PRIVATE.limit(limit - len(public))).all()
        return [*map(to_persona, public[:1]), *_sort_by_name([*public[1:], *private])]

    def count(self, *, public_only: bool) -> int:
        query = select(func.count()).select_from(_personas)
        with self._database.open_connection() as connection:
            return connection.execute(query.where(_personas.c.is_public) if public_only else query).scalar_one()

    def all(self) -> list[Persona]:
        """Return every persona, including private ones, sorted by name."""
        with self._database.open_connection() as connection:
            return _sort_by_name(connection.execute(select(_personas)))

    def deleted(self) -> list[Persona]:
        """Return the last version of each deleted persona, sorted by name."""
        query = (
            select(_versions)
            .where(_versions.c.name_key.not_in(select(_personas.c.name_key)))
            .order_by(_versions.c.number)
        )
        with self._database.open_connection() as connection:
            return _sort_by_name({row.name_key: row for row in connection.execute(query)}.values())

    def versions(self, name: str) -> list[PersonaVersion]:
        """Return the versions of an existing or deleted persona, oldest first."""
        with self._database.open_connection() as connection:
            return _load_versions(connection, name)

    def save(self, personas: Iterable[Persona]) -> SaveResult:
        """Add or replace `personas` atomically. One marked as the default replaces the previous default."""
        validated = validate_personas(personas)
        with self._database.begin_exclusive_transaction() as connection:
            return write_versions(connection, validated)

    def delete(self, name: str) -> Persona:
        with self._database.begin_exclusive_transaction() as connection:
            persona = _get_persona(connection, name)
            connection.execute(_personas.delete().where(_personas.c.name_key == hash_name(name)))
        return persona

    def restore(self, name: str, version: int | None = None) -> PersonaVersion:
        """Save `version` (by default, the latest that is not current) as a new version, and return the original."""
        with self._database.begin_exclusive_transaction() as connection:
            selected = _select_version(_load_versions(connection, name), version)
            default_key = connection.scalar(select(_personas.c.name_key).where(_personas.c.is_default))
            # Restoring a version never takes the default flag from another persona.
            is_default = selected.persona.default if default_key is None else default_key == hash_name(name)
            write_versions(connection, [replace(selected.persona, default=is_default and selected.persona.public)])
        return selected

    def close(self) -> None:
        self._database.close()


def _sort_by_name(rows: Iterable[PersonaRow]) -> list[Persona]:
    return sorted(map(to_persona, rows), key=lambda persona: normalize_name(persona.name))


def _find_persona(connection: Connection, name: str) -> Persona | None:
    row = connection.execute(_BY_NAME, {"key": hash_name(name)}).first()
    return None if row is None else to_persona(row)


def _get_persona(connection: Connection, name: str) -> Persona:
    if persona := _find_persona(connection, name):
        return persona
    if row := connection.execute(_HISTORY, {"key": hash_name(name)}).first():
        raise PersonaError(f"{row.name} was deleted. To undo that: persona restore {shlex.quote(row.name)}")
    raise _create_not_found_error(name, connection.scalars(select(_personas.c.name)))


def _load_versions(connection: Connection, name: str) -> list[PersonaVersion]:
    rows = connection.execute(_HISTORY, {"key": hash_name(name)}).all()
    if not rows:
        raise _create_not_found_error(name, connection.scalars(select(_versions.c.name)))
    exists = _find_persona(connection, name) is not None
    return [to_version(row, current=exists and row is rows[-1]) for row in rows]


def _select_version(versions: list[PersonaVersion], number: int | None) -> PersonaVersion:
    name = versions[-1].persona.name
    for version in reversed(versions):
        if version.number == number or (number is None and not version.current):
            return version
    if number is None:
        raise PersonaError(f"{name} is not deleted and has no earlier version, so there is nothing to restore.")
    raise PersonaError(f"{name} has no version {number}. To see the versions: persona show {shlex.quote(name)}")


def _create_not_found_error(name: str, names: Iterable[str]) -> PersonaError:
    suggestion = find_closest_match(name, names)
    remedy = f"Did you mean {suggestion}?" if suggestion else "To see the names: persona list"
    return PersonaError(f"There is no persona named {quote_text(name)}. {remedy}")
