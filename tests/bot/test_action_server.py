"""The action server process that the launcher starts."""

import json
from urllib.request import Request, urlopen

import pytest

from persona_engine.errors import PersonaError
from persona_engine.launcher.bot import start_action_server
from persona_engine.launcher.ports import find_free_ports, wait_for_port
from persona_engine.paths import SHIPPED_PROJECT

PARTY = "I am the life of the party."


@pytest.fixture
def start_server(store, tmp_path):
    processes = []

    def start_and_wait():
        [port] = find_free_ports(1)
        processes.append(start_action_server(SHIPPED_PROJECT, port, tmp_path / "actions.log"))
        wait_for_port(port, processes[-1])
        return f"http://127.0.0.1:{port}"

    yield start_and_wait
    for server in processes:
        server.stop_process()


def test_engine_is_loaded_before_the_server_is_healthy(start_server, engine, store):
    url = start_server()
    with urlopen(f"{url}/health", timeout=300) as response:
        assert response.status == 200
    tracker = {"sender_id": "visitor", "slots": {"persona": "Theo"}, "latest_message": {"text": PARTY}}
    call = {"next_action": "action_persona_answer", "tracker": tracker, "domain": {}, "version": "3.6.21"}
    # The timeout is too short for the engine to load.
    with urlopen(Request(f"{url}/webhook", json.dumps(call).encode()), timeout=3) as response:
        [reply] = json.load(response)["responses"]
    assert reply["text"] == engine.ask(store.get("Theo"), PARTY).text


def test_failed_download_exits_without_a_traceback(start_server, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "empty"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(PersonaError, match="The action server stopped"):
        start_server()
    log = (tmp_path / "actions.log").read_text()
    assert "Could not download the encoder" in log
    assert "Traceback" not in log
