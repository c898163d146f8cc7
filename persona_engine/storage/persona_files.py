"""Reads and writes persona files."""

import os
from collections.abc import Iterable
from contextlib import nullcontext
from io import BytesIO
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, SafeRepresenter, ScalarNode

from persona_engine.atomic import write_atomically
from persona_engine.errors import PersonaError
from persona_engine.persona import TRAITS, Persona
from persona_engine.storage.persona_schema import FILE_REMEDY, NATIVE_SCALE, PersonaContext, PersonaEntry, PersonaFile
from persona_engine.storage.yaml_schema import BOOLEANS, ErrorReport


class _Representer(SafeRepresenter):
    def serialize_text(self, text: str) -> ScalarNode:
        """Quote a name such as `No`, which a YAML 1.1 parser would read as a boolean."""
        return self.represent_scalar("tag:yaml.org,2002:str", text, style="'" if text.lower() in BOOLEANS else None)


_Representer.add_representer(str, _Representer.serialize_text)


def read_personas(paths: Iterable[Path]) -> list[Persona]:
    """Return the personas in all `paths`, or raise one `PersonaError` that lists every error."""
    report = ErrorReport()
    context = PersonaContext(report)
    entries: list[PersonaEntry] = []
    for path in {os.path.realpath(path): path for path in paths}.values():  # overlapping globs name a file twice
        documents = report.load_file(path)
        if not documents and not report.file_has_errors:
            report.add_error(1, f"The file is empty. {FILE_REMEDY}")
        for file in report.validate_nodes(PersonaFile, documents, context):
            entries += file.personas
    report.raise_errors("Nothing was imported.")
    return [entry.to_persona() for entry in entries]


def to_yaml(personas: Iterable[Persona]) -> bytes:
    """Return a persona file in UTF-8, independent of the terminal's encoding."""
    yaml, output = YAML(typ="safe"), BytesIO()
    yaml.Representer = _Representer
    yaml.default_flow_style, yaml.width = False, 120
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.dump({"personas": [_to_entry(persona) for persona in personas]}, output)
    return output.getvalue()


def write_personas(personas: Iterable[Persona], path: Path) -> None:
    """Write a persona file. On failure, an existing file at `path` is unchanged."""
    data = to_yaml(personas)
    try:
        # A pipe or a device must be written directly, not replaced.
        with nullcontext(path) if path.exists() and not path.is_file() else write_atomically(path) as file:
            file.write_bytes(data)
    except OSError as error:
        raise PersonaError(f"Cannot write {path}: {error.strerror}. Choose a file in a writable directory.") from error


def _to_entry(persona: Persona) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": persona.name}
    if persona.description:
        entry["description"] = persona.description
    if persona.default:
        entry["default"] = True
    if not persona.public:
        entry["public"] = False
    # Without `scale`, five low scores would be rejected as ambiguous.
    return entry | {"scale": NATIVE_SCALE, "traits": dict(zip(TRAITS, map(int, persona.scores), strict=True))}
