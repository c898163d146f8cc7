"""Reads a Rasa project's domain and training data without importing Rasa."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from persona_engine.errors import PersonaError
from persona_engine.launcher.rasa_model import find_domain
from persona_engine.scaffold.changes import read_text
from persona_engine.scaffold.yaml_file import YamlFile

_DOMAIN_SECTIONS = {"intents": list, "entities": list, "slots": dict, "actions": list, "forms": dict, "responses": dict}
_TRAINING_KEYS = ("nlu", "rules", "stories", "responses")
_ENTITY_ANNOTATION = re.compile(r"\[([^\]]+)\](?:\([^)]+\)|\{[^}]+\}|\[.*?\])")


@dataclass(frozen=True)
class RasaProject:
    """The contents of `directory`, which may be a whole bot, part of one, or empty."""

    directory: Path
    domain: Path | None  # a file or a directory
    domain_files: list[YamlFile]

    @classmethod
    def from_directory(cls, directory: Path) -> Self:
        if directory.exists() and not directory.is_dir():
            raise PersonaError(f"{directory} is a file. Name the bot's directory, or a new one.")
        domain = find_domain(directory)
        if domain and domain.is_dir():
            return cls(directory, domain, _load_yaml_files(domain, tuple(_DOMAIN_SECTIONS)))
        return cls(directory, domain, [YamlFile.from_path(domain)] if domain and domain.suffix else [])

    @cached_property
    def data_files(self) -> list[YamlFile]:
        data_directory = self.directory / "data"
        return [*_load_yaml_files(data_directory, _TRAINING_KEYS), *_load_json_nlu_files(data_directory)]

    @property
    def has_plugin(self) -> bool:
        """The plugin requires both of these names, and an unrelated bot would not have both."""
        return "action_persona_answer" in self.get_names("actions") and "persona_explanation" in self.get_names("slots")

    def get_names(self, section: str) -> dict[str, Path]:
        """Return each name in a domain `section`, with the file that defines it."""
        files = self.domain_files
        if section == "responses":  # the training data may define responses too
            files = files + _load_yaml_files(self.directory / "data", (section,))
        section_type = _DOMAIN_SECTIONS[section]
        return {get_entry_name(entry): file.path for file in files for entry in file.get_section(section, section_type)}

    def get_slot_types(self) -> dict[str, str | None]:
        slots = (entry for file in self.domain_files for entry in file.get_section("slots", dict).items())
        return {str(name): slot.get("type") if isinstance(slot, dict) else None for name, slot in slots}

    def iterate_blocks(self, section: str) -> Iterator[tuple[Path, dict[str, Any]]]:
        """Yield each entry of `nlu`, `rules` or `stories`, with its file."""
        for file in self.data_files:
            yield from ((file.path, block) for block in file.get_section(section, list) if isinstance(block, dict))

    def get_examples(self) -> dict[str, list[str]]:
        """Return the NLU examples by intent, without entity annotations."""
        examples: dict[str, list[str]] = {}
        for _, block in self.iterate_blocks("nlu"):
            if "intent" in block:
                examples.setdefault(str(block["intent"]), []).extend(_parse_examples(block.get("examples")))
        return examples


def get_entry_name(entry: object) -> str:
    """An entry of a domain list is a name, or a mapping from a name to its settings."""
    return str(next(iter(entry), "") if isinstance(entry, dict) else entry)


def _parse_examples(examples: object) -> list[str]:
    if isinstance(examples, list):
        texts = [str(example.get("text", "")) for example in examples if isinstance(example, dict)]
    else:
        texts = [line[1:] for line in str(examples).splitlines() if line.startswith("-")]
    return [_ENTITY_ANNOTATION.sub(r"\1", text).strip() for text in texts]


def _find_files(directory: Path, suffixes: tuple[str, ...]) -> list[Path]:
    walk = directory.walk(follow_symlinks=True)
    return sorted(root / name for root, _, names in walk for name in names if name.endswith(suffixes))


def _load_yaml_files(directory: Path, keys: tuple[str, ...]) -> list[YamlFile]:
    """Like Rasa, skip a file that has none of the top-level `keys`, even if it is invalid YAML."""
    key_pattern = re.compile(f"^(?:\ufeff)? *(?:{'|'.join(keys)}):".encode(), re.MULTILINE)
    paths = (path for path in _find_files(directory, (".yml", ".yaml")) if key_pattern.search(path.read_bytes()))
    return [file for file in map(YamlFile.from_path, paths) if file.content.keys() & keys]


def _load_json_nlu_files(directory: Path) -> Iterator[YamlFile]:
    """Load Rasa's JSON format for NLU examples, converted to the structure of the YAML format."""
    for path in _find_files(directory, (".json",)):
        if b'"rasa_nlu_data"' not in path.read_bytes():
            continue
        try:
            examples = json.loads(path.read_bytes())["rasa_nlu_data"].get("common_examples", [])
            blocks = [{"intent": each["intent"], "examples": [each]} for each in examples if "intent" in each]
        except ValueError, LookupError, TypeError, AttributeError:
            raise PersonaError(f"{path} is not in Rasa's JSON format for examples. Fix it, or move it.") from None
        yield YamlFile(path, read_text(path), {"nlu": blocks})
