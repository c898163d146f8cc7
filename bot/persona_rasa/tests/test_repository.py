"""The conversation repository, and `persona forget` on the rows that it writes."""

import resource
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from persona_rasa import database
from persona_rasa.errors import PersonaRasaError
from persona_rasa.repository import ConversationRepository, hash_sender
from services import connect_database

sqlite_only = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def repository(database_url, migrate_database, monkeypatch):
    migrate_database()
    monkeypatch.setattr(database, "TIMEOUT_SECONDS", 1)
    with closing(ConversationRepository(database.get_database_url())) as opened:
        yield opened


@pytest.fixture
def add_turn(repository, run_async):
    def append_turn(sender, text):
        stored = run_async(repository.read_window(sender))
        return run_async(repository.add_turn(sender, [{"text": text}], [{"text": text}], stored and stored.revision))

    return append_turn


@pytest.fixture
def read_texts(repository, run_async):
    return lambda sender: (
        (stored := run_async(repository.read_history(sender))) and [event["text"] for event in stored.events]
    )


@pytest.fixture
def run_forget(run_persona):
    return partial(run_persona, "forget")


def test_any_string_round_trips_as_sender_and_text(repository, add_turn, read_texts, run_async):
    texts = ["", "\0", "a\0b", "\ud800", "\udfff", "😀", "'; --%s:x", "Ann", "ann", "ann ", "x" * 70_000]
    for text in texts:
        add_turn(text, text)
    assert [read_texts(text) for text in texts] == [[text] for text in texts]
    assert sorted(run_async(repository.list_senders())) == sorted(texts)


def test_stale_revision_is_rejected(repository, add_turn, read_texts, run_async):
    stale = add_turn("ann", "one")
    add_turn("ann", "two")
    for revision in (stale, None):
        with pytest.raises(PersonaRasaError, match="changed by another server"):
            run_async(repository.add_turn("ann", [{"text": "late"}], [], revision))
    assert read_texts("ann") == ["one", "two"]


def test_concurrent_starts_on_an_empty_database(database_url, migrate_database):
    def start_replica(_):
        migrate_database()
        ConversationRepository(database.get_database_url()).close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(start_replica, range(4)))
    with connect_database(database_url) as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM persona_engine_turns").scalar() == 0


@pytest.mark.parametrize(("before", "after"), [(0o644, 0o600), (0o660, 0o660)])
def test_sqlite_file_is_not_world_accessible(migrate_database, before, after, run_async):
    migrate_database()
    Path("personas.db").chmod(before)
    with closing(ConversationRepository(database.get_database_url())) as repository:
        run_async(repository.add_turn("ann", [], [], None))
        assert [path.stat().st_mode & 0o777 for path in Path().glob("personas.db*")] == [after] * 3


def test_locked_database_fails_the_turn_and_recovers(database_url, add_turn, read_texts):
    add_turn("ann", "one")
    with connect_database(database_url) as other:
        other.exec_driver_sql("BEGIN IMMEDIATE" if "sqlite" in database_url else "BEGIN; LOCK persona_engine_turns")
        with pytest.raises(PersonaRasaError, match="Another program holds a lock") as caught:
            add_turn("ann", "my secret")
    assert "secret" not in str(caught.value)
    add_turn("ann", "two")
    assert read_texts("ann") == ["one", "two"]


@sqlite_only
def test_full_disk_fails_the_turn_and_recovers(add_turn, read_texts):
    add_turn("ann", "one")
    original_limit = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, original_limit[1]))
    try:
        with pytest.raises(PersonaRasaError, match="has free space"):
            add_turn("ann", "x" * 200_000)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, original_limit)
    add_turn("ann", "two")
    assert read_texts("ann") == ["one", "two"]


def test_forget_deletes_one_sender(run_forget, add_turn, read_texts, database_url):
    for sender in ("ann", "bob", "ann"):
        add_turn(sender, "hello")
    assert run_forget("ann").stdout == "Forgot 1 conversation.\n"
    assert (read_texts("ann"), read_texts("bob")) == (None, ["hello"])
    add_turn("ann", "again")
    assert read_texts("ann") == ["again"]


def test_turn_in_progress_does_not_restore_a_deleted_conversation(
    run_forget, repository, add_turn, read_texts, run_async
):
    revision = add_turn("ann", "secret")
    run_forget("ann")
    with pytest.raises(PersonaRasaError, match="forgotten"):
        run_async(repository.add_turn("ann", [], [{"text": "secret"}], revision))
    assert read_texts("ann") is None


def test_forget_older_than_uses_the_latest_turn(run_forget, add_turn, read_texts, database_url):
    for sender, days in (("old", 31), ("young", 29), ("back", 40)):
        add_turn(sender, "hello")
        with connect_database(database_url) as connection:
            connection.exec_driver_sql(
                f"UPDATE persona_engine_conversations SET active_at = {int(time.time()) - days * 86_400} "
                f"WHERE sender_key = '{hash_sender(sender)}'"
            )
    add_turn("back", "again")
    assert run_forget("--older-than", "inf").stdout == "Forgot 0 conversations.\n"
    assert run_forget("--older-than", "30").stdout == "Forgot 1 conversation.\n"
    assert (read_texts("old"), read_texts("young"), read_texts("back")) == (None, ["hello"], ["hello", "again"])
    assert run_forget("--older-than", "0").stdout == "Forgot 2 conversations.\n"


@sqlite_only
def test_forget_removes_text_from_sqlite_files(run_forget, add_turn, read_texts):
    def read_database_files():
        return b"".join(path.read_bytes() for path in Path().glob("personas.db*") if not path.name.endswith("-shm"))

    for turn in range(60):
        add_turn("ann-4711", "my secret " * (1 + turn * 17))
        add_turn("bob", "hello")
    assert b"my secret" in read_database_files()
    run_forget("ann-4711")
    assert b"secret" not in read_database_files() and b"ann-4711" not in read_database_files()
    assert len(read_texts("bob")) == 60


@sqlite_only
def test_forget_reports_a_reader_that_blocks_the_checkpoint(run_forget, add_turn, database_url, monkeypatch):
    monkeypatch.setenv("PERSONA_DATABASE_URL", f"{database_url}?timeout=1")
    add_turn("ann", "my secret")
    with closing(sqlite3.connect("personas.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM persona_engine_turns").fetchall()
        result = run_forget("ann")
    assert result.returncode == 1 and "text may be left" in result.stdout
    run_forget("ann")
    assert b"secret" not in Path("personas.db").read_bytes() + Path("personas.db-wal").read_bytes()


@sqlite_only
@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([], "either a sender or an age"),
        (["ann", "--older-than", "0"], "either a sender or an age"),
        (["--older-than", "-1"], "0 or more"),
        (["--older-than", "nan"], "0 or more"),
        (["Ann"], "No conversation with the sender 'Ann'"),
        ([""], "No conversation"),
    ],
)
def test_invalid_forget_arguments_delete_nothing(run_forget, add_turn, read_texts, arguments, expected):
    add_turn("ann", "hello")
    result = run_forget(*arguments)
    assert result.returncode == 1 and expected in result.stdout
    assert read_texts("ann") == ["hello"]
