"""Runs Rasa's command line for `persona rasa`, in place of the current process."""

import json
import os
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import NoReturn

from persona_engine.launcher import LOOPBACK
from persona_engine.launcher.bot import prepare_database, read_endpoints
from persona_engine.launcher.process import CONFIG_VARIABLE
from persona_engine.launcher.rasa_environment import ensure_rasa_python, get_rasa_variables

_COMMANDS_WITH_TRACKER_STORE = {"run", "shell", "interactive", "export", "evaluate"}


def exec_rasa_command(arguments: list[str]) -> NoReturn:
    if arguments[:2] == ["run", "actions"]:
        # The actions import persona_engine, so they run on this Python. The SDK takes the same options as Rasa.
        command = [sys.executable, "-m", "rasa_sdk", "--actions", "actions", *arguments[2:]]
        variables = {"SANIC_HOST": os.environ.get("SANIC_HOST", LOOPBACK)}
    else:
        config = {"database": prepare_database()} if _needs_persona_database(arguments) else {}
        command = [str(ensure_rasa_python()), "-m", "persona_rasa.cli", *arguments]
        variables = {**get_rasa_variables(), CONFIG_VARIABLE: json.dumps(config)}
    os.execve(command[0], command, {**os.environ, **variables})


def _needs_persona_database(arguments: list[str]) -> bool:
    """Return whether the command loads `ConversationStore`. Other commands must not create or need the database."""
    if _COMMANDS_WITH_TRACKER_STORE.isdisjoint(arguments[:1]):
        return False
    parser = ArgumentParser(prog="persona rasa", add_help=False, allow_abbrev=False)
    parser.add_argument("--endpoints", type=Path, default="endpoints.yml")
    options, _ = parser.parse_known_args(arguments)
    tracker_store = read_endpoints(options.endpoints).get("tracker_store")
    return isinstance(tracker_store, dict) and str(tracker_store.get("type")).endswith(".ConversationStore")
