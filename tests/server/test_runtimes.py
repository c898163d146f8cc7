"""The boundary between the two runtimes: imports, a host's components, store class paths and `persona rasa`."""

import os
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil
import yaml
from serving import Server, start_server
from terminal import PERSONA

from persona_engine.launcher.ports import find_free_ports
from persona_engine.launcher.rasa_environment import ensure_rasa_python, get_rasa_variables
from persona_engine.storage.conversations import read_events

RELEASED_STORES = {
    "tracker_store": {"type": "persona_engine.conversations.tracker_store.ConversationStore", "recent_turns": 50},
    "lock_store": {"type": "persona_engine.conversations.lock_store.TurnLock"},
}
CURRENT_STORES = {
    "tracker_store": {"type": "persona_rasa.tracker_store.ConversationStore", "recent_turns": 50},
    "lock_store": {"type": "persona_rasa.lock_store.TurnLock"},
}
COMPONENT = """
from rasa.engine.graph import GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.shared.nlu.training_data.message import Message


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=False)
class MenuClassifier(GraphComponent):
    @classmethod
    def create(cls, config, model_storage, resource, execution_context):
        return cls()

    def process(self, messages: list[Message]) -> list[Message]:
        for message in messages:
            if message.get("text") == "xyzzy":
                message.set("intent", {"name": "menu", "confidence": 1.0}, add_to_output=True)
        return messages
"""


@contextmanager
def start_command(project, command, port, environment=None):
    """Run `command` in `project`, and yield a `Server` once it responds on `port`."""
    log_file = project / f"{port}.log"
    with log_file.open("wb") as log:
        process = subprocess.Popen(
            [*command, "--port", str(port)], cwd=project, env=os.environ | (environment or {}), stdout=log, stderr=log
        )
    server = Server(port, process, log_file)
    try:
        deadline = time.monotonic() + 600
        while True:
            with suppress(OSError):
                server.send_request("/")
                break
            assert process.poll() is None and time.monotonic() < deadline, server.read_output()
            time.sleep(0.2)
        yield server
    finally:
        process.terminate()
        process.wait(60)


def list_listening_hosts(server):
    parent = psutil.Process(server.process.pid)
    sockets = [socket for process in (parent, *parent.children()) for socket in process.net_connections()]
    return {socket.laddr.ip for socket in sockets if socket.status == "LISTEN"}


def list_stored_messages(project, sender, monkeypatch):
    monkeypatch.chdir(project)
    return [event["text"] for event in read_events(sender) if event["event"] == "user"]


def test_rasa_process_has_no_engine_module_and_cannot_import_it(host, sender):
    assert host.send_message(sender, "Are you shy?")
    report = host.send_request("/webhooks/import_probe/report").json
    assert (report["python"], report["engine_modules"]) == ([3, 10], [])
    assert "cannot be imported in Rasa's process" in report["error"]


def test_engine_is_not_installed_in_rasa_environment():
    command = [ensure_rasa_python(), "-I", "-c", "import persona_engine"]
    assert "No module named 'persona_engine'" in subprocess.run(command, capture_output=True, text=True).stderr


def test_serve_runs_a_custom_component_and_translates_released_store_paths(project, sender, monkeypatch):
    config = yaml.safe_load((project / "config.yml").read_text())
    config["pipeline"].append({"name": "components.MenuClassifier"})
    (project / "config.yml").write_text(yaml.safe_dump(config))
    (project / "components.py").write_text(COMPONENT)
    (project / "endpoints.yml").write_text(yaml.safe_dump(RELEASED_STORES))
    with start_server(project) as server:
        assert server.send_message(sender, "xyzzy") == ["Which size?"]
    assert list_stored_messages(project, sender, monkeypatch) == ["xyzzy"]


def test_persona_rasa_runs_both_servers_on_loopback_with_released_store_paths(project, sender, monkeypatch):
    monkeypatch.delenv("SANIC_HOST", raising=False)
    monkeypatch.delenv("RASA_TELEMETRY_ENABLED", raising=False)
    port, action_port = find_free_ports(2)
    endpoints = RELEASED_STORES | {"action_endpoint": {"url": f"http://127.0.0.1:{action_port}/webhook"}}
    (project / "endpoints.yml").write_text(yaml.safe_dump(endpoints))
    with (
        start_command(project, [PERSONA, "rasa", "run"], port) as rasa,
        start_command(project, [PERSONA, "rasa", "run", "actions"], action_port) as actions,
    ):
        assert rasa.send_message(sender, "who are you?")[0].startswith("I'm Mira")
        assert list_listening_hosts(rasa) == list_listening_hosts(actions) == {"127.0.0.1"}
        assert psutil.Process(rasa.process.pid).environ()["RASA_TELEMETRY_ENABLED"] == "false"
    assert list_stored_messages(project, sender, monkeypatch) == ["who are you?"]


def test_persona_rasa_rejects_an_unknown_tracker_store(project):
    (project / "endpoints.yml").write_text("tracker_store:\n  type: persona_engine.Store\n")
    command = [PERSONA, "rasa", "run", "--port", str(find_free_ports(1)[0])]
    result = subprocess.run(command, cwd=project, capture_output=True, text=True, timeout=600)
    assert result.returncode == 1
    assert CURRENT_STORES["tracker_store"]["type"] in result.stderr
    assert "Traceback" not in result.stdout + result.stderr


def test_stock_rasa_run_uses_the_stores(project, sender, monkeypatch):
    (project / "endpoints.yml").write_text(yaml.safe_dump(CURRENT_STORES))
    subprocess.run([PERSONA, "list"], cwd=project, check=True, capture_output=True)
    command = [ensure_rasa_python(), "-m", "rasa", "run", "--interface", "127.0.0.1"]
    with start_command(project, command, find_free_ports(1)[0], get_rasa_variables()) as rasa:
        assert rasa.send_message(sender, "/menu") == ["Which size?"]
    assert list_stored_messages(project, sender, monkeypatch) == ["/menu"]


def test_persona_rasa_passes_options_through_and_creates_no_files(tmp_path):
    for arguments, expected in ((["--version"], "3.6.21"), (["train", "--help"], "usage: rasa train")):
        result = subprocess.run([PERSONA, "rasa", *arguments], cwd=tmp_path, capture_output=True, text=True, check=True)
        assert expected in result.stdout
    assert not list(tmp_path.iterdir())
