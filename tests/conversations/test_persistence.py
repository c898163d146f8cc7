"""`persona serve` through restarts, outages and the failure of a replica."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
from services import PASSWORD, connect_database
from serving import start_server

from persona_engine.storage.conversations import read_events

WHO = "who are you?"
CHOOSE_THEO = '/choose_persona{"persona": "Theo"}'


@pytest.fixture
def directory(tmp_path_factory):
    """A directory that is not a project, so the ready-made bot is served."""
    return tmp_path_factory.mktemp("elsewhere")


def count_window_events(url):
    with connect_database(url) as connection:
        [window] = connection.exec_driver_sql("SELECT window_events FROM persona_engine_conversations").first()
    return len(json.loads(window))


def list_texts(events, kind):
    return [event["text"] for event in events if event["event"] == kind and event["text"]]


def kill_server(server):
    launcher = psutil.Process(server.process.pid)
    for process in [*launcher.children(recursive=True), launcher]:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def test_sqlite_conversation_survives_outage_and_kill_until_forgotten(directory, monkeypatch):
    file, url = directory / "bot.db", f"sqlite:///{directory / 'bot.db'}"
    monkeypatch.setenv("PERSONA_DATABASE_URL", "sqlite:///bot.db")
    monkeypatch.chdir(directory)
    monkeypatch.setenv("PERSONA_RATE_LIMIT", "0")
    with start_server(directory) as server:
        server.send_message("ann", CHOOSE_THEO)
        sizes = []
        for _ in range(20):
            server.send_message("ann", "Do you enjoy parties?")
            sizes.append(count_window_events(url))
        assert sizes[9] == sizes[19]

        file.rename(directory / "moved.db")
        assert (server.post_message("ann", "Are you lost?").status, server.send_request("/health").status) == (503, 503)
        (directory / "moved.db").rename(file)
        assert "Theo" in server.send_message("ann", WHO)[0]
        kill_server(server)

    with start_server(directory) as server:
        assert "Theo" in server.send_message("ann", WHO)[0]
        assert list_texts(read_events("ann"), "user") == [CHOOSE_THEO, *["Do you enjoy parties?"] * 20, WHO, WHO]
        subprocess.run([sys.executable, "-m", "persona_engine", "forget", "ann"], cwd=directory, check=True)
        assert not any(b"enjoy parties" in path.read_bytes() for path in directory.glob("bot.db*"))
        assert "Mira" in server.send_message("ann", WHO)[0]


def test_replicas_share_a_conversation_through_outages_and_a_kill(directory, postgres, redis, monkeypatch):
    url = postgres.create_database()
    monkeypatch.setenv("PERSONA_DATABASE_URL", url)
    env = {"PERSONA_REDIS_URL": redis.url, "PERSONA_RATE_LIMIT": "0"}
    sent_texts, replies = [], []

    def send_and_record(replica, text):
        replies.extend(texts := replica.send_message("ann", text))
        sent_texts.append(text)
        return texts[0]

    with start_server(directory, env=env, wait=False) as first, start_server(directory, env=env, wait=False) as second:
        first.wait_until_healthy()
        second.wait_until_healthy()
        send_and_record(first, CHOOSE_THEO)
        for replica in (second, first, second, first):
            assert "Theo" in send_and_record(replica, WHO)
            send_and_record(replica, "Do you enjoy parties?")

        with ThreadPoolExecutor(8) as pool:
            assert all(pool.map(lambda replica: replica.send_message("bob", WHO), [first, second] * 4))
        assert list_texts(read_events("bob"), "user") == [WHO] * 8

        for service in (postgres, redis):
            with service.simulate_outage():
                assert (first.post_message("ann", "Are you lost?").status, second.send_request("/health").status) == (
                    503,
                    503,
                )
            assert "Theo" in send_and_record(first, WHO) and "Theo" in send_and_record(second, WHO)

        # The turn blocks on its last statement, while it holds the conversation's lease and row lock.
        with connect_database(url) as blocker, ThreadPoolExecutor(1) as pool:
            blocker.exec_driver_sql("BEGIN; LOCK persona_engine_turns")
            pending_request = pool.submit(first.post_message, "ann", "switch to Mira")
            while not blocker.exec_driver_sql("SELECT count(*) FROM pg_locks WHERE NOT granted").scalar():
                assert not pending_request.done()
                time.sleep(0.02)
            kill_server(first)
            killed_at = time.monotonic()
            assert isinstance(pending_request.exception(), OSError)
        assert "Theo" in send_and_record(second, WHO)
        assert time.monotonic() - killed_at < 10

        events = read_events("ann")
        assert (list_texts(events, "user"), list_texts(events, "bot")) == (sent_texts, replies)
        assert not any(secret in first.read_output() + second.read_output() for secret in (PASSWORD, "Are you lost?"))
