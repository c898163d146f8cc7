"""Starts the persona bot, and baseline B: the `rasa init` project with a no-op action, in Rasa's environment."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.request import urlopen

import psutil

from persona_engine.launcher import LOOPBACK
from persona_engine.launcher.ports import find_free_ports
from persona_engine.launcher.rasa_environment import ensure_rasa_python

STOCK_MESSAGE = "are you a bot?"  # a rule routes it to the no-op action

_PRINT_TEMPLATE_DIRECTORY = """
from importlib.metadata import distribution
print(distribution("rasa").locate_file("rasa/cli/initial_project"))
"""
_NO_OP_ACTION = """
from rasa_sdk import Action

class NoOpAction(Action):
    def name(self):
        return "action_nothing"

    def run(self, dispatcher, tracker, domain):
        return []
"""


@dataclass(frozen=True)
class Server:
    url: str
    processes: Sequence[psutil.Process]
    start_seconds: float

    def get_rss_bytes(self) -> int:
        process_tree = [process for parent in self.processes for process in (parent, *parent.children(recursive=True))]
        return sum(process.memory_info().rss for process in process_tree)


@contextmanager
def run_persona_bot() -> Iterator[Server]:
    [port] = find_free_ports(1)
    commands: dict[str, list[object]] = {f"{port}/health": ["persona_engine", "serve", "--port", port]}
    with _run_servers(Path(sys.executable), Path.cwd(), commands) as server:
        yield server


@contextmanager
def run_stock_bot(directory: Path) -> Iterator[Server]:
    """Start Rasa and its action server concurrently, with their stock commands."""
    rasa_python = ensure_rasa_python()
    port, action_port = find_free_ports(2)
    if not directory.exists():
        _train_stock_bot(rasa_python, directory)
    (directory / "endpoints.yml").write_text(f"action_endpoint:\n  url: http://{LOOPBACK}:{action_port}/webhook\n")
    commands: dict[str, list[object]] = {
        f"{port}/": ["rasa", "run", "--interface", LOOPBACK, "--port", port],
        f"{action_port}/health": ["rasa_sdk", "--actions", "actions", "--port", action_port],
    }
    with _run_servers(rasa_python, directory, commands) as server:
        yield server


def _train_stock_bot(rasa_python: Path, directory: Path) -> None:
    template_directory = subprocess.check_output([rasa_python, "-c", _PRINT_TEMPLATE_DIRECTORY], text=True).strip()
    shutil.copytree(template_directory, directory)
    rules, domain = directory / "data" / "rules.yml", directory / "domain.yml"
    rules.write_text(rules.read_text().replace("utter_iamabot", "action_nothing"))
    domain.write_text(domain.read_text() + "\nactions:\n  - action_nothing\n")
    (directory / "actions" / "actions.py").write_text(_NO_OP_ACTION)
    (directory / "credentials.yml").write_text("rest:\nsocketio:\n  session_persistence: false\n")
    subprocess.run([rasa_python, "-m", "rasa", "train"], cwd=directory, check=True, capture_output=True)


@contextmanager
def _run_servers(python: Path, directory: Path, commands: dict[str, list[object]]) -> Iterator[Server]:
    """`commands` maps the "port/path" of a readiness check to a module and its arguments."""
    start = time.perf_counter()
    with ExitStack() as stack:
        processes = []
        for command in commands.values():
            process = psutil.Popen(
                [str(python), "-m", *map(str, command)],
                cwd=directory,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            stack.callback(_kill_process_group, process)
            processes.append(process)
        for process, address in zip(processes, commands, strict=True):
            _wait_until_ready(process, f"http://{LOOPBACK}:{address}")
        port = next(iter(commands)).partition("/")[0]
        yield Server(f"http://{LOOPBACK}:{port}", processes, time.perf_counter() - start)


def _wait_until_ready(process: psutil.Popen, url: str) -> None:
    while process.poll() is None:
        with suppress(OSError), urlopen(url):
            return
        time.sleep(0.05)
    raise SystemExit(f"A server exited with status {process.returncode}. Run it to see why: {' '.join(process.args)}")


def _kill_process_group(process: psutil.Popen) -> None:
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
