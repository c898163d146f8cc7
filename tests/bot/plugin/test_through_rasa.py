"""The short test in the shipped bot, over REST and in the shell."""

import re
import sys
from uuid import uuid4

import pexpect
import pytest
from serving import start_server

from persona_engine import short_test
from persona_engine.dialogue import responses

PARTY = "I am the life of the party."
DOWN = "\x1b[B"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    directory = tmp_path_factory.mktemp("plugin")
    env = {"PERSONA_DATABASE_URL": f"sqlite:///{directory / 'personas.db'}", "PERSONA_RATE_LIMIT": "0"}
    with start_server(directory, env=env) as server:
        yield server


def test_short_test_and_mirror_over_rest(server, engine):
    sender, answers = uuid4().hex, [1, 2, 3, 4] * 5
    last_message = server.post_message(sender, "can I take the test?").json[-1]
    for number, value in enumerate(answers, start=1):
        assert last_message["text"].startswith(f"{number} of 20")
        button = last_message["buttons"][value - 1]
        [last_message] = server.post_message(sender, button["payload"] if number % 3 else button["title"]).json
        if number == 1:
            assert server.send_message(sender, button["payload"]) == [responses.TEST_STALE.text, last_message["text"]]
    assert server.send_message(sender, last_message["buttons"][0]["payload"]) == [responses.MIRRORING.text]

    answer = engine.ask(short_test.mirror(short_test.score(answers)), PARTY)
    assert [
        each.get("text") or each["custom"] for each in server.post_message(sender, PARTY, persona_details=True).json
    ] == [
        answer.text,
        {"persona_rating": {"value": answer.value, "label": answer.label, "trait": "extraversion"}},
        {"persona_speaker": "Mirror"},
    ]


def test_leaving_sends_one_reply_and_releases_loop(server):
    sender = uuid4().hex
    server.send_message(sender, "test me")
    assert server.send_message(sender, "stop") == [responses.TEST_LEFT.text]
    [greeting] = server.send_message(sender, "hello")
    assert greeting.startswith("Hello, I'm Mira.")


def test_short_test_back_and_restart_in_shell(rasa_model, store, tmp_path, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("PROMPT_TOOLKIT_NO_CPR", "1")
    command = ["-m", "persona_engine", "chat"]
    shell = pexpect.spawn(sys.executable, command, cwd=tmp_path, encoding="utf-8", timeout=300, dimensions=(50, 200))
    prompt, menu = "Your input ->", "Type out your own message"

    def wait_and_type(*expected_texts, keys):
        shell.expect("(?s)" + ".*".join(["", *map(re.escape, expected_texts)]).removeprefix(".*"))
        shell.send(f"{keys}\r")

    try:
        wait_and_type(prompt, keys="test me")
        wait_and_type("1 of 20", menu, keys=DOWN * 4)
        wait_and_type("2 of 20", menu, keys=DOWN * 6)
        wait_and_type(prompt, keys="slightly agree")
        wait_and_type("3 of 20", menu, keys=DOWN * 5)
        wait_and_type("You've left the test", prompt, keys="be Theo")
        wait_and_type("now talking to Theo", prompt, keys="/back")
        wait_and_type("undone", prompt, keys="hello")
        wait_and_type("I'm Mira", prompt, keys="/restart")
        wait_and_type("start again", prompt, keys="/stop")
        shell.expect(pexpect.EOF)
        assert shell.wait() == 0
    finally:
        shell.close(force=True)
