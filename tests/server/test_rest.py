import json
from concurrent.futures import ThreadPoolExecutor

import pytest

WEBHOOK = "/webhooks/rest/webhook"


@pytest.mark.parametrize("content_type", ["application/json", "text/plain;charset=UTF-8"])
def test_question_without_metadata_is_answered(server, sender, engine, store, content_type):
    reply = server.send_request(WEBHOOK, {"sender": sender, "message": "Are you shy?"}, {"Content-Type": content_type})
    assert reply.json == [{"recipient_id": sender, "text": engine.ask(store.get("Mira"), "Are you shy?").text}]


def test_stream_has_one_reply_per_line(server, sender):
    body = {"sender": sender, "message": "Are you shy? Are you tidy?"}
    lines = server.send_request(f"{WEBHOOK}?stream=true", body).body.splitlines()
    assert len(lines) == 2
    assert [json.loads(line) for line in lines] == server.send_request(WEBHOOK, body).json


def build_nested_object(depth):
    return {"more": build_nested_object(depth - 1)} if depth else 1


@pytest.mark.parametrize(
    ("body", "status", "expected"),
    [
        *[(body, 400, "JSON object") for body in (b"", b"{", b"[]", b"\xff\xfe\xfd", b"[" * 5000)],
        ({"message": "hi"}, 400, "sender"),
        *[({"sender": value, "message": "hi"}, 400, "sender") for value in (None, " ", [], True, "a\0", "x" * 256)],
        ({"sender": "a"}, 400, "message"),
        ({"sender": "a", "message": ["hi"]}, 400, "message"),
        ({"sender": "a", "message": "x" * 2001}, 413, "2,000 characters"),
        ({"sender": "a", "message": "x" * 70_000}, 413, "65,536 bytes"),
        ({"sender": "a", "message": "hi", "metadata": [1]}, 400, "metadata"),
        ({"sender": "a", "message": "hi", "metadata": {"a": float("nan")}}, 400, "metadata"),
        ({"sender": "a", "message": "hi", "metadata": build_nested_object(11)}, 400, "nested"),
        ({"sender": "a", "message": "hi", "metadata": {"a": "x" * 4096}}, 413, "4,096 bytes"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_invalid_request_gets_a_specific_error(server, body, status, expected):
    reply = server.send_request(WEBHOOK, body)
    assert reply.status == status
    assert expected in reply.json["error"]


@pytest.mark.parametrize("text", ["", "\0", "Are you shy? \ud83d", "😀" * 2000, "{", "a\n\nb"], ids=range(6))
def test_unusual_text_within_the_limits_gets_the_engine_reply(server, sender, engine, store, text):
    received_text = text.replace("\ud83d", "?")  # the server replaces a lone surrogate
    expected = [answer.text for answer in engine.reply(store.get("Mira"), received_text)]
    assert expected
    assert server.send_message(sender, text, large=10**30, deep=build_nested_object(9)) == expected


def test_integer_sender_is_accepted(server):
    assert server.post_message(12345, "hello").json[0]["recipient_id"] == "12345"


def test_concurrent_messages_from_one_sender_get_their_own_replies(server, sender):
    texts = ["Are you shy?", "who are you?", "Are you tidy?", "bye"]
    with ThreadPoolExecutor(4) as pool:
        concurrent_replies = list(pool.map(lambda text: server.send_message(sender, text), texts))
    assert concurrent_replies == [server.send_message(sender, text) for text in texts]
