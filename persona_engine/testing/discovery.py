"""Finds the conversation test files among a project's YAML files."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from persona_engine.errors import PersonaError
from persona_engine.storage.yaml_loader import MAX_FILE_BYTES

_TEST_DIRECTORY = re.compile(r"tests?|(tests?[_-])?e2e([_-]tests?)?", re.IGNORECASE)
_IGNORED_DIRECTORIES = ("node_modules", "__pycache__", "site-packages")
_YAML_NAME = re.compile(r"[^.].*\.y\w{1,4}(\.txt)?", re.IGNORECASE)  # also typos: .ymal, Notepad's .yml.txt
_COMMENT = re.compile(rb"(?<!\S)#[^\r\n]*")
# Patterns, since a test file may be invalid YAML. Any two identify a test, so that one key may be misspelled.
_TEST_KEYS = [re.compile(rb"(?i)\b%s[\"']? *:" % key) for key in (rb"test.?cases", rb"test.?case", b"steps", b"user")]
_RASA_FILE_STEMS = ("config", "credentials", "domain", "endpoints")
_RASA_KEYS = re.compile(rb"(?m)^\W{0,3}(stories|rules|nlu|intents|responses|pipeline|policies) *:")


@dataclass(frozen=True)
class DiscoveredFiles:
    tests: list[Path]
    skipped: list[Path]  # YAML files that are neither tests nor Rasa's, reported to the user


def find_tests(paths: Sequence[Path]) -> DiscoveredFiles:
    """A file in `paths` is a test whatever its content. Raise `PersonaError` if no test is found."""
    classified: dict[Path, bool | None] = {}
    if not paths:
        for entry in sorted(Path().iterdir()):
            if entry.is_dir() and _TEST_DIRECTORY.fullmatch(entry.name):
                classified |= {file: _is_test(file) for file in _find_yaml_files(entry)}
            elif _YAML_NAME.fullmatch(entry.name) and entry.is_file():
                is_test = _is_test(entry)
                classified[entry] = is_test if is_test or re.search("test|e2e", entry.name.lower()) else None
    for path in paths:
        if path.is_dir():
            classified = {file: _is_test(file) for file in _find_yaml_files(path)} | classified
        else:
            classified[path] = True
    tests = {os.path.realpath(path): path for path in sorted(classified) if classified[path]}
    found = DiscoveredFiles(list(tests.values()), [path for path in sorted(classified) if classified[path] is False])
    if not found.tests:
        locations = ", ".join(map(str, paths)) or "tests/, e2e_tests/ or the current directory"
        remedy = "Write one, such as tests/e2e/chat.yml, that starts with `test_cases:`, or name its path."
        raise PersonaError(
            "\n".join([*describe_skipped_files(found), f"Found no conversation test in {locations}. {remedy}"])
        )
    return found


def describe_skipped_files(found: DiscoveredFiles) -> list[str]:
    return [f"Skipped {path}: it has no test case with steps." for path in found.skipped]


def _find_yaml_files(directory: Path) -> Iterator[Path]:
    def raise_error(error: OSError) -> None:
        raise PersonaError(f"Cannot read {error.filename}: {error.strerror}. Check its permissions.")

    visited = set()
    for parent, subdirectories, names in os.walk(directory, onerror=raise_error, followlinks=True):
        if (real_path := os.path.realpath(parent)) in visited:
            subdirectories.clear()
            continue
        visited.add(real_path)
        subdirectories[:] = sorted(
            name for name in subdirectories if not name.startswith(".") and name not in _IGNORED_DIRECTORIES
        )
        yield from (Path(parent, name) for name in names if _YAML_NAME.fullmatch(name))


def _is_test(path: Path) -> bool | None:
    """Return None for one of Rasa's own files."""
    try:
        with path.open("rb") as file:
            content = _COMMENT.sub(b"", file.read(MAX_FILE_BYTES).replace(b"\0", b""))  # UTF-16 has NUL bytes
    except OSError:
        return True  # `read_cases` reports the error
    matches = [bool(pattern.search(content)) for pattern in _TEST_KEYS]
    if not any(matches[:2]) and (path.stem in _RASA_FILE_STEMS or _RASA_KEYS.search(content)):
        return None
    return sum(matches) >= 2
