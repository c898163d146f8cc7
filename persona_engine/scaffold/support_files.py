"""Plans the files that every project needs besides Rasa's domain and training data. Existing content is kept."""

from pathlib import Path

from persona_engine.errors import PersonaError
from persona_engine.paths import PERSONA_DIRECTORY, SHIPPED_PROJECT
from persona_engine.scaffold.changes import ChangeSet, insert_lines, read_text
from persona_engine.scaffold.project import RasaProject
from persona_engine.scaffold.yaml_file import YamlFile
from persona_engine.storage.persona_files import read_personas
from persona_engine.storage.sync import find_persona_files

ACTIONS_MODULE = "persona_engine.rasa_plugin.actions"

_IMPORT = f"import {ACTIONS_MODULE}  # noqa: E402, F401 (registers the persona's actions)\n"
_EXAMPLE_TEST = Path("tests", "e2e", "persona.yml")
_PERSONA_FILE = PERSONA_DIRECTORY / "personas.yml"


def plan_support_files(project: RasaProject, changes: ChangeSet, ignore_patterns: list[str]) -> None:
    _add_actions(project, changes)
    _add_endpoint(project, changes)
    _add_personas(project, changes)
    if not (project.directory / _EXAMPLE_TEST).exists():
        changes.create_file(
            _EXAMPLE_TEST, read_text(Path(__file__).with_name("example_test.yml")), "a conversation test"
        )
    _add_ignore_patterns(["personas.db*", *ignore_patterns], changes)


def has_actions_import(project: RasaProject) -> bool:
    sources = [*project.directory.glob("actions.py"), *project.directory.glob("actions/**/*.py")]
    return any(ACTIONS_MODULE.encode() in source.read_bytes() for source in sources)


def _add_actions(project: RasaProject, changes: ChangeSet) -> None:
    """The action server imports `actions`, and every module in it."""
    module, package = project.directory / "actions.py", project.directory / "actions"
    summary = "the import of the persona's actions"
    if has_actions_import(project):
        return
    if module.exists() and not (package / "__init__.py").exists():  # Python's import precedence
        text = read_text(module)
        changes.extend_file(module, insert_lines(text, len(text), f"\n\n{_IMPORT}"), summary)
    elif package.is_dir():
        changes.create_file("actions/persona_plugin.py", _IMPORT.replace("E402, ", ""), summary)
    else:
        changes.create_file("actions/__init__.py", read_text(SHIPPED_PROJECT / "actions" / "__init__.py"), summary)


def _add_endpoint(project: RasaProject, changes: ChangeSet) -> None:
    shipped, path = YamlFile.from_path(SHIPPED_PROJECT / "endpoints.yml"), project.directory / "endpoints.yml"
    summary = "the action server's address"
    if not path.exists():
        changes.create_file(path.name, shipped.text, summary)
    elif (endpoints := YamlFile.from_path(path)).get_section("action_endpoint", dict):
        changes.notes.append(
            "endpoints.yml names an action server already. Install persona-engine where that runs, and give it "
            f"{PERSONA_DIRECTORY}/ and the import. `persona chat`, `serve` and `test` start their own from this "
            "directory."
        )
    else:
        changes.extend_file(
            path, endpoints.add_entries("action_endpoint", shipped.content["action_endpoint"]).text, summary
        )


def _add_personas(project: RasaProject, changes: ChangeSet) -> None:
    if not (files := find_persona_files(project.directory)):
        changes.create_file(_PERSONA_FILE, read_text(SHIPPED_PROJECT / _PERSONA_FILE), "personas to edit")
        return
    try:
        read_personas(files)
    except PersonaError as error:
        raise PersonaError(
            f"{error}\nEvery YAML file in {project.directory / PERSONA_DIRECTORY} is read as personas. "
            "Fix these, or move them."
        ) from error


def _add_ignore_patterns(patterns: list[str], changes: ChangeSet) -> None:
    path = changes.directory / ".gitignore"
    text = read_text(path) if path.exists() else ""
    if not (missing := [pattern for pattern in patterns if pattern not in text.split()]):
        return
    text = insert_lines(text, len(text), "".join(f"{pattern}\n" for pattern in missing))
    if path.exists():
        changes.extend_file(path, text, ", ".join(missing))
    else:
        changes.create_file(path.name, text, ", ".join(missing))
