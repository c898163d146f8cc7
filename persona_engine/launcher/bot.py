"""Starts and stops the bot's two processes together: Rasa on Python 3.10, and the action server on this Python."""

import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from persona_engine.errors import PersonaError
from persona_engine.launcher import LOOPBACK
from persona_engine.launcher.ports import POLL_SECONDS, find_free_ports, wait_for_port
from persona_engine.launcher.process import ManagedProcess, create_run_directory
from persona_engine.launcher.rasa_environment import ensure_rasa_python, get_rasa_variables
from persona_engine.launcher.server_settings import ServerSettings
from persona_engine.rasa_plugin import DEFAULT_VARIABLE, SHELL_VARIABLE
from persona_engine.storage.database import Database
from persona_engine.storage.migrations import migrate_database
from persona_engine.storage.urls import get_database_url

type Endpoints = dict[str, Any]

_SHELL_TIMEOUT_SECONDS = 300  # the shell's default of 10 is too short on a busy machine
_SHUTDOWN_SECONDS = 5  # for the turns in progress when the server is stopped


@dataclass(frozen=True)
class RunningBot:
    rasa: ManagedProcess
    action_server: ManagedProcess
    port: int

    def wait_for_exit(self) -> None:
        """Return when Rasa exits normally. Raise `PersonaError` if either process fails."""
        while self.rasa.is_running:
            if not self.action_server.is_running:
                raise self.action_server.create_exit_error()
            time.sleep(POLL_SECONDS)
        if self.rasa.process.returncode:
            raise self.rasa.create_exit_error()


def run_shell(project: Path, model: Path, persona: str | None) -> None:
    """Run `rasa shell` on this terminal until the user exits it."""
    command = ("shell", "--request-timeout", _SHELL_TIMEOUT_SECONDS)
    environment = {SHELL_VARIABLE: "1"} | ({DEFAULT_VARIABLE: persona} if persona else {})
    endpoints = read_endpoints(project / "endpoints.yml")
    with (
        create_run_directory() as run_directory,
        start_bot(command, project, model, endpoints, run_directory, environment, prepare_database()) as bot,
    ):
        bot.wait_for_exit()


def run_server(project: Path, model: Path, settings: ServerSettings) -> None:
    """Serve until interrupted. Both processes inherit the launcher's output and working directory."""
    command = [ensure_rasa_python(project), "-m", "persona_rasa.server"]
    [action_port] = find_free_ports(1)
    with create_run_directory() as run_directory, ExitStack() as cleanup:
        endpoints_file = _write_endpoints(read_endpoints(project / "endpoints.yml"), action_port, run_directory)
        config = {"database": prepare_database(), "server": settings.to_config(project, model, endpoints_file)}
        action_server = start_action_server(project, action_port, log_file=None)
        cleanup.callback(action_server.stop_process)
        rasa = ManagedProcess("Rasa", command, config, log_file=None, environment=get_rasa_variables())
        cleanup.callback(rasa.stop_process, _SHUTDOWN_SECONDS)
        wait_for_port(action_port, action_server, rasa)
        rasa.signal_ready()
        RunningBot(rasa, action_server, settings.port).wait_for_exit()


@contextmanager
def start_bot(
    command: Sequence[object],
    project: Path,
    model: Path,
    endpoints: Endpoints,
    run_directory: Path,
    environment: Mapping[str, str],
    database: str | None,
    working_directory: Path | None = None,
) -> Iterator[RunningBot]:
    """Run the Rasa `command` on loopback with an action server, and yield once both are listening.

    `database` is the result of `prepare_database`. `working_directory` is the action server's.
    """
    python = ensure_rasa_python(project)
    port, action_port = find_free_ports(2)
    options = ["--model", model, "--endpoints", _write_endpoints(endpoints, action_port, run_directory)]
    with ExitStack() as cleanup:
        action_log = run_directory / "actions.log"
        action_server = start_action_server(project, action_port, action_log, environment, working_directory)
        cleanup.callback(action_server.stop_process)
        rasa = ManagedProcess(
            "Rasa",
            [python, "-m", "persona_rasa.cli", *command, *options, "--interface", LOOPBACK, "--port", port],
            {"database": database},
            log_file=run_directory / "rasa.log",
            working_directory=project,
            environment={**environment, **get_rasa_variables()},
            interactive=command[0] == "shell",
        )
        cleanup.callback(rasa.stop_process)
        wait_for_port(action_port, action_server, rasa)
        rasa.signal_ready()
        wait_for_port(port, action_server, rasa)
        yield RunningBot(rasa, action_server, port)


def start_action_server(
    project: Path,
    port: int,
    log_file: Path | None,
    environment: Mapping[str, str] | None = None,
    working_directory: Path | None = None,
) -> ManagedProcess:
    """Serve `project`'s actions. `working_directory` selects the persona files and the database.

    Without `log_file`, the log is the public server's, so visitors' text is redacted from it.
    """
    return ManagedProcess(
        "The action server",
        # -P keeps the working directory, which may have another bot's `actions`, off `sys.path`.
        # Sanic's source has constructs that Python 3.14 warns about when it compiles them.
        [sys.executable, "-P", "-W", "ignore::SyntaxWarning", "-m", "persona_engine.rasa_plugin.server"],
        {"project": str(project), "host": LOOPBACK, "port": port, "redact_logs": log_file is None},
        log_file=log_file,
        working_directory=working_directory,
        environment=environment,
    )


def prepare_database() -> str | None:
    """Run the migrations, and return the database's name or absolute file path for Rasa's configuration."""
    with closing(Database(get_database_url())) as database:
        migrate_database(database)
        return str(database.file) if database.file else database.url.database


def read_endpoints(file: Path) -> Endpoints:
    try:
        endpoints = (yaml.safe_load(file.read_bytes()) if file.exists() else None) or {}
        return {**endpoints, "action_endpoint": {**(endpoints.get("action_endpoint") or {})}}
    except (OSError, yaml.YAMLError, TypeError) as error:
        raise PersonaError(f"{file} is not a Rasa endpoints file. Correct it: {error}") from error


def _write_endpoints(endpoints: Endpoints, action_port: int, run_directory: Path) -> Path:
    action_endpoint = {**endpoints["action_endpoint"], "url": f"http://{LOOPBACK}:{action_port}/webhook"}
    file = run_directory / "endpoints.yml"
    file.write_text(yaml.safe_dump({**endpoints, "action_endpoint": action_endpoint}), encoding="utf-8")
    return file
