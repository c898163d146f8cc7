"""Starting and stopping `persona serve`, and what its processes expose."""

import signal
import sqlite3
from contextlib import closing
from dataclasses import replace

import psutil
from serving import start_server

SMALL = '/order{"size": "small"}'


def list_children(server):
    """Return the action server, then Rasa."""
    return sorted(
        psutil.Process(server.process.pid).children(), key=lambda child: "persona_rasa.server" in child.cmdline()
    )


def list_listening_addresses(process):
    return [entry.laddr for entry in process.net_connections() if entry.status == "LISTEN"]


def test_startup_prints_the_url_and_no_warning(server):
    assert f"Listening on {server.url}" in server.read_output()
    assert "WARNING" not in server.read_output().upper()


def test_both_processes_bind_loopback_with_telemetry_off(server):
    for child in list_children(server):
        assert [address.ip for address in list_listening_addresses(child)] == ["127.0.0.1"]
    assert list_children(server)[1].environ()["RASA_TELEMETRY_ENABLED"] == "false"


def test_launcher_and_rasa_load_neither_tensorflow_nor_torch(server):
    for process in (psutil.Process(server.process.pid), list_children(server)[1]):
        assert not [
            entry.path for entry in process.memory_maps() if "/tensorflow/" in entry.path or "/torch/" in entry.path
        ]


def test_action_server_rejects_browser_requests(server):
    [address] = list_listening_addresses(list_children(server)[0])
    actions = replace(server, port=address.port)
    assert actions.send_request("/actions").status == 200
    assert actions.send_request("/webhook", {}, {"Origin": "https://shop.example"}).status == 403
    assert actions.send_request("/actions", headers={"Host": f"rebound.example:{address.port}"}).status == 403


def test_health_fails_without_a_public_persona(server, store):
    public = [persona for persona in store.all() if persona.public]
    store.save(replace(persona, public=False, default=False) for persona in public)
    try:
        assert server.send_request("/health").status == 503
        assert server.send_request("/personas").json == {"personas": []}
    finally:
        store.save(public)
    assert server.send_request("/health").status == 200


def test_busy_port_is_rejected_before_startup(server, tmp_path):
    with start_server(tmp_path, port=server.port, wait=False) as second:
        assert second.process.wait(120) == 1
        [line] = second.read_output().splitlines()
    assert "already in use. Choose another --port" in line


def test_conversation_state_and_offered_buttons_survive_a_restart(project, sender):
    with start_server(project, env={"PERSONA_OPEN_PAYLOADS": "/menu"}) as server:
        server.send_message(sender, "/menu")
        server.send_message(sender, "switch to Theo")
        for _ in range(12):
            server.send_message(sender, "Are you shy?")
        explanation = server.send_message(sender, "why?")
        children = list_children(server)
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(60) == 0
        assert not any(child.is_running() for child in children)
        assert "Traceback" not in server.read_output()

    with start_server(project, port=server.port, env={"PERSONA_RATE_LIMIT": "5"}) as server:
        assert server.send_message(sender, "why?") == explanation
        assert server.send_message(sender, "who are you?")[0].startswith("I'm Theo")
        assert server.send_message(sender, SMALL) == ["Ordered small."]
        # With no trusted proxy, a client cannot reset its rate limit by forging its address.
        forged_headers = ({"X-Forwarded-For": f"192.0.2.{number}"} for number in range(120))
        assert 429 in {server.send_request("/personas", headers=headers).status for headers in forged_headers}

        list_children(server)[0].kill()
        assert server.process.wait(60) == 1
        assert "The action server stopped. It was ended by SIGKILL." in server.read_output()


def test_unknown_tracker_store_type_is_rejected(project):
    (project / "endpoints.yml").write_text("tracker_store:\n  type: postgress\n")
    with start_server(project, wait=False) as server:
        assert server.process.wait(600) == 1
        assert "cannot load the tracker store 'postgress'" in server.read_output()
        assert "Traceback" not in server.read_output()


def test_host_store_failure_returns_503_and_logs_no_text(project, sender):
    (project / "endpoints.yml").write_text("tracker_store:\n  type: SQL\n  dialect: sqlite\n  db: own.db\n")
    with start_server(project) as server, closing(sqlite3.connect(project / "own.db")) as database:
        assert server.send_message(sender, "hello")
        database.execute(
            "CREATE TRIGGER full BEFORE INSERT ON events WHEN new.type_name = 'user' "
            "BEGIN SELECT RAISE(ABORT, 'no room'); END"
        )
        assert server.post_message(sender, "I keep a pet axolotl.").status == 503
        assert "Check the tracker store" in server.read_output()
        assert "axolotl" not in server.read_output()
