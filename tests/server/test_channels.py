"""`persona serve` opens only the channels that credentials.yml lists."""

import asyncio

import jwt
import pytest
import socketio
from serving import start_server
from socket_client import connect_socket

from persona_engine.scaffold import initialize_project

JWT_KEY = "a-test-key-of-at-least-thirty-two-bytes"
TOKEN = jwt.encode({"user": "ann"}, JWT_KEY, "HS256")


@pytest.fixture(scope="module")
def socket_only_server(copy_host_project, tmp_path_factory):
    project = copy_host_project(tmp_path_factory.mktemp("socket-only"))
    (project / "credentials.yml").write_text(f"socketio:\n  jwt_key: {JWT_KEY}\n")
    with start_server(project, env={"PERSONA_DATABASE_URL": ""}) as server:
        yield server


def ask_identity(server, auth, transport="websocket"):
    async def run_scenario():
        async with connect_socket(server, transports=[transport], auth=auth) as client:
            return (await client.send_message("who are you?"))["text"]

    return asyncio.run(run_scenario())


def test_unlisted_rest_channel_has_no_route(socket_only_server, sender):
    assert socket_only_server.post_message(sender, "hello").status == 404
    for path in ("/webhooks/rest", "/", "/chat", "/chat/chat.js", "/widget.js"):
        assert socket_only_server.send_request(path).status == 404


def test_startup_output_says_how_to_restore_the_widget(socket_only_server):
    assert "Adding `rest:`" in socket_only_server.read_output()
    assert "Try it at" not in socket_only_server.read_output()


@pytest.mark.parametrize("transport", ["websocket", "polling"])
def test_socket_accepts_a_valid_token(socket_only_server, transport):
    assert ask_identity(socket_only_server, {"token": TOKEN}, transport).startswith("I'm Mira")


@pytest.mark.parametrize(
    "auth",
    [None, {"token": ""}, {"token": jwt.encode({"user": "ann"}, JWT_KEY.upper(), "HS256")}, {"token": 1}, [TOKEN]],
    ids=["none", "empty", "wrong key", "not a string", "not an object"],
)
def test_socket_refuses_a_client_without_a_valid_token(socket_only_server, auth):
    with pytest.raises(socketio.exceptions.ConnectionError, match="failed to connect"):
        ask_identity(socket_only_server, auth)


def test_unlisted_socket_channel_has_no_route(project, sender):
    (project / "credentials.yml").write_text("rest:\n")
    with start_server(project) as server:
        assert server.send_request("/socket.io/?EIO=4&transport=polling").status == 404
        assert server.send_message(sender, "who are you?")[0].startswith("I'm Mira")
        assert server.send_request("/chat").status == 200


def test_scaffolded_bot_has_both_channels_and_the_widget(tmp_path, sender):
    initialize_project(tmp_path)
    with start_server(tmp_path, env={"PERSONA_DATABASE_URL": ""}) as server:
        assert server.send_request("/chat").status == server.send_request("/widget.js").status == 200
        assert server.send_message(sender, "who are you?") == [ask_identity(server, None)]
