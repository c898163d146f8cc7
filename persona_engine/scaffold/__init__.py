"""`persona init`: writes a new bot project, or adds the persona plugin to an existing one. It does not need Rasa.

`project` reads the directory's files, and `plugin` reads the shipped bot's. The planned `changes` are then written
atomically.
"""

import json
import re
from pathlib import Path

from persona_engine.errors import PersonaError
from persona_engine.paths import SHIPPED_PROJECT
from persona_engine.scaffold.changes import ChangeSet, read_text
from persona_engine.scaffold.existing_bot import describe_missing_parts, plan_plugin
from persona_engine.scaffold.project import RasaProject
from persona_engine.scaffold.support_files import plan_support_files

_COPIED_FILES = {
    "domain.yml": "intents, slots and actions; reword replies here",
    "data/nlu.yml": "example messages",
    "data/rules.yml": "a rule for each intent",
}


def initialize_project(directory: Path) -> ChangeSet:
    """Return the changes that were written. There are none for a bot that already has the plugin."""
    changes = ChangeSet(directory)
    try:
        project = RasaProject.from_directory(directory)
        if not project.domain_files:
            _plan_new_project(project, changes)
        elif project.has_plugin:
            changes.notes += describe_missing_parts(project)
        else:
            plan_plugin(project, changes)
        changes.write_files()
    except OSError as error:
        raise PersonaError(
            f"Cannot use {error.filename}: {error.strerror}. Check the path and its permissions.\nNothing was changed."
        ) from error
    except PersonaError as error:
        raise PersonaError(f"{error}\nNothing was changed.") from error
    return changes


def _plan_new_project(project: RasaProject, changes: ChangeSet) -> None:
    """Plan a copy of the shipped bot."""
    if project.data_files:
        raise PersonaError(
            f"{project.data_files[0].path} is Rasa training data, but {project.directory} has no domain.yml and no "
            "domain directory. Put the bot's domain there, or choose another directory."
        )
    name = re.sub(r"[^\w.-]+", "-", project.directory.resolve().name, flags=re.ASCII).strip("-") or "persona-bot"
    config = re.sub("(?m)^(assistant_id:).*", rf"\1 {json.dumps(name)}", read_text(SHIPPED_PROJECT / "config.yml"))
    changes.create_file("config.yml", config, "Rasa's pipeline and policies")
    for file_name, summary in _COPIED_FILES.items():
        changes.create_file(file_name, read_text(SHIPPED_PROJECT / file_name), summary)
    plan_support_files(project, changes, ignore_patterns=["models/*.tar.gz", ".rasa/", "__pycache__/"])
