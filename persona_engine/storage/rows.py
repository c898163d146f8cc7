"""Converts between personas and table rows, and performs the upsert behind every change."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import batched
from typing import Any

from sqlalchemy import Connection, Row, bindparam, func, select

from persona_engine.persona import TRAITS, Persona
from persona_engine.storage import tables
from persona_engine.storage.names import hash_name

type PersonaRow = Row[*tuple[Any, ...]]

_KEYS_PER_QUERY = 500  # databases limit the number of bound parameters


@dataclass(frozen=True)
class PersonaVersion:
    """One saved version of a persona. A deleted persona has no current version."""

    number: int
    persona: Persona
    saved_at: datetime
    current: bool


@dataclass(frozen=True)
class SaveResult:
    """The names of the saved personas, by outcome."""

    added: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)


def to_persona(row: PersonaRow) -> Persona:
    scores = {trait: getattr(row, trait) for trait in TRAITS}
    return Persona(name=row.name, description=row.description, default=row.is_default, public=row.is_public, **scores)


def to_version(row: PersonaRow, current: bool) -> PersonaVersion:
    return PersonaVersion(row.number, to_persona(row), row.saved_at.replace(tzinfo=UTC), current)


def write_versions(connection: Connection, personas: Sequence[Persona]) -> SaveResult:
    """Make `personas` the current versions. The caller has validated them and holds the exclusive lock."""
    current, versions = tables.personas, tables.versions
    by_key = {hash_name(persona.name): persona for persona in personas}
    stored: dict[str, Persona] = {}
    latest_numbers: dict[str, int] = {}
    max_numbers = select(versions.c.name_key, func.max(versions.c.number)).group_by(versions.c.name_key)
    for keys in batched(by_key, _KEYS_PER_QUERY, strict=False):
        for row in connection.execute(select(current).where(current.c.name_key.in_(keys))):
            stored[row.name_key] = to_persona(row)
        for key, number in connection.execute(max_numbers.where(versions.c.name_key.in_(keys))):
            latest_numbers[key] = number

    result = SaveResult()
    inserts, updates, history = [], [], []
    now = datetime.now(UTC).replace(tzinfo=None, microsecond=0)
    for key, persona in by_key.items():
        if stored.get(key) == persona:
            result.unchanged.append(persona.name)
            continue
        values = _to_values(persona)
        history.append(values | {"name_key": key, "number": latest_numbers.get(key, 0) + 1, "saved_at": now})
        if key in stored:
            result.replaced.append(persona.name)
            updates.append(values | {"target_key": key})
        else:
            result.added.append(persona.name)
            inserts.append(values | {"name_key": key})

    if any(values["is_default"] for values in history):
        connection.execute(current.update().where(current.c.is_default).values(is_default=False))
    update = current.update().where(current.c.name_key == bindparam("target_key"))
    for statement, rows in ((update, updates), (current.insert(), inserts), (versions.insert(), history)):
        if rows:
            connection.execute(statement, rows)
    return result


def _to_values(persona: Persona) -> dict[str, Any]:
    return {
        "name": persona.name,
        "description": persona.description,
        "is_default": persona.default,
        "is_public": persona.public,
        **dict(zip(TRAITS, map(int, persona.scores), strict=True)),  # drivers cannot bind numpy integers
    }
