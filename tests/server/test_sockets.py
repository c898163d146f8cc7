import asyncio
import re
import traceback

import pytest
import socketio
from socket_client import connect_socket

WHO = "who are you?"


@pytest.mark.parametrize("transports", [["polling"], ["websocket"], ["polling", "websocket"]], ids="+".join)
def test_rasa_webchat_protocol(server, transports):
    async def run_scenario():
        async with connect_socket(server, transports=transports, headers={"Origin": "https://shop.example"}) as client:
            assert re.fullmatch("[0-9a-f]{32}", await client.open_session())
            for first_message in ("/get_started", None):
                assert (await client.send_message(first_message, customData={"persona": "Theo"}))["text"].startswith(
                    "Hello, I'm Theo"
                )

    asyncio.run(run_scenario())


def test_rasa_widget_session_survives_a_reconnect(server, sender):
    async def run_scenario():
        async with connect_socket(server) as client:
            assert await client.open_session(sender) == sender
            assert "Otto" in (await client.send_message('/choose_persona{"persona": "Otto"}'))["text"]
        async with connect_socket(server) as client:
            await client.open_session(sender)
            assert (await client.send_message(WHO))["text"].startswith("I'm Otto")

    asyncio.run(run_scenario())


def test_clients_without_a_session_id_are_isolated(server):
    async def run_scenario():
        async with connect_socket(server) as first, connect_socket(server) as second:
            await first.send_message("switch to Theo")
            assert (await second.send_message(WHO))["text"].startswith("I'm Mira")
            assert (await first.send_message(WHO))["text"].startswith("I'm Theo")

    asyncio.run(run_scenario())


def test_replies_go_only_to_the_sending_socket(server):
    async def run_scenario():
        async with connect_socket(server) as first, connect_socket(server) as second:
            await second.open_session(await first.open_session())
            await second.open_session(first.socket.get_sid())
            await first.send_message("bye")
            assert (await second.send_message(WHO))["text"].startswith("I'm Mira")
            assert first.replies.empty() and second.replies.empty()

    asyncio.run(run_scenario())


def test_custom_json_reply_is_delivered(server):
    async def run_scenario():
        async with connect_socket(server) as client:
            await client.send_message("Are you shy?", metadata='{"persona_details": true}')
            assert (await client.receive_reply())["custom"]["persona_rating"]["trait"] == "extraversion"

    asyncio.run(run_scenario())


def test_request_errors_are_sent_as_replies_and_keep_the_socket_open(server):
    async def run_scenario():
        async with connect_socket(server, transports=["polling"]) as client:
            assert "too long" in (await client.send_message("x" * 2001))["text"]
            assert "metadata" in (await client.send_message("hi", customData={"file": b"bytes"}))["text"]
            assert "sender" in (await client.send_message("hi", session_id=["a"]))["text"]
            await client.socket.emit("user_uttered", "hi")
            assert "JSON object" in (await client.receive_reply())["text"]
            assert (await client.send_message(WHO))["text"].startswith("I'm Mira")

    asyncio.run(run_scenario())


@pytest.mark.parametrize("transport", ["polling", "websocket"])
def test_other_origin_cannot_connect(server, transport):
    async def run_scenario():
        async with connect_socket(server, transports=[transport], headers={"Origin": "https://other.example"}):
            pass

    with pytest.raises(socketio.exceptions.ConnectionError) as caught:
        asyncio.run(run_scenario())
    assert re.search(r"403|allow-origin", "".join(traceback.format_exception(caught.value)))


def test_host_event_name_buttons_failures_and_reminders(host):
    async def run_scenario():
        async with connect_socket(host, "shop_uttered") as client:
            [button] = (await client.send_message("/menu"))["quick_replies"]
            assert await client.send_message(button["payload"]) == {"text": "Ordered small."}
            assert "can't answer" in (await client.send_message("/crash"))["text"]
            assert await client.send_message("/remind") == {"text": "Time is up."}

    asyncio.run(run_scenario())


def test_rate_limit_applies_to_socket_events(host):
    async def run_scenario():
        async with connect_socket(host, "shop_uttered", headers={"X-Forwarded-For": "192.0.2.50"}) as client:
            for _ in range(15):
                await client.socket.emit("user_uttered", {"message": "bye"})
            return [(await client.receive_reply())["text"] for _ in range(15)]

    assert 1 <= sum("10 messages a minute" in text for text in asyncio.run(run_scenario())) <= 5


def test_dropped_and_oversized_connections_log_no_error(server):
    async def run_scenario():
        for text in ("Are you shy?", "x" * 70_000):
            async with connect_socket(server) as client:
                await client.socket.emit("user_uttered", {"message": text})
                await client.drop_connection()
        async with connect_socket(server) as client:
            assert await client.send_message(WHO)

    before = server.read_output()
    asyncio.run(run_scenario())
    assert server.read_output() == before
