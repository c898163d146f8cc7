"""A database written by release 0.1.0 opens with all its data, and its conversations resume through the real bot."""

import json
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
from serving import start_server

from persona_engine.storage import open_store
from persona_engine.storage.conversations import read_events

DUMP_FILE = Path(__file__).with_name("database_0_1_0.sql")


def set_event_times(connection, age_seconds):
    """Date every window event `age_seconds` ago, which decides whether Rasa treats its session as expired."""
    for key, window in connection.execute(
        "SELECT sender_key, window_events FROM persona_engine_conversations"
    ).fetchall():
        events = [event | {"timestamp": time.time() - age_seconds} for event in json.loads(window)]
        statement = "UPDATE persona_engine_conversations SET window_events = ? WHERE sender_key = ?"
        connection.execute(statement, (json.dumps(events), key))


@pytest.fixture
def restore_database(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PERSONA_DATABASE_URL", "sqlite:///released.db")

    def load_dump(age_seconds=0):
        with closing(sqlite3.connect("released.db", autocommit=True)) as connection:
            connection.executescript(DUMP_FILE.read_text(encoding="utf-8"))
            set_event_times(connection, age_seconds)

    return load_dump


def test_personas_versions_and_deletions_are_intact(restore_database):
    restore_database()
    with closing(open_store()) as store:
        names = [persona.name for persona in store.all()]
        assert names == ["Hana", "Juno", "Mira", "Otto", "Private", "Renée", "Rex", "Theo"]
        assert [version.persona.extraversion for version in store.versions("Renée")] == [2, 40]
        assert not store.get("Private").public
        assert [persona.name for persona in store.deleted()] == ["Removed"]


def test_active_conversations_resume(restore_database, tmp_path):
    restore_database()
    history = {sender: read_events(sender) for sender in ("chat", "short-test")}
    with start_server(tmp_path) as server:
        assert "40 out of 40" in server.send_message("chat", "why?")[0]
        assert server.send_message("chat", "who are you?")[0].startswith("I'm Renée")
        last_item = [event for event in history["short-test"] if event["event"] == "bot"][-1]
        assert last_item["text"].startswith("3 of ")
        [next_item] = server.send_message("short-test", last_item["data"]["buttons"][0]["payload"])
        assert next_item.startswith("4 of ")
    for sender, events in history.items():
        assert read_events(sender)[: len(events)] == events


def test_expired_session_keeps_its_persona(restore_database, tmp_path):
    restore_database(age_seconds=30 * 86_400)
    with start_server(tmp_path) as server:
        assert server.send_message("chat", "who are you?")[0].startswith("I'm Renée")
