"""No data is lost on SIGKILL, a full disk, an unavailable database or a schema upgrade."""

import resource
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from services import PASSWORD, connect_database

from persona_engine.errors import PersonaError
from persona_engine.storage import database, open_store
from persona_engine.storage.persona_files import write_personas

# `persona import`, killed when the personas are written and their versions are not.
KILLED_IMPORT = """
import os, signal
from sqlalchemy import Engine, event
from persona_engine.cli import main

@event.listens_for(Engine, "before_cursor_execute")
def kill_process(connection, cursor, statement, *_):
    if statement.startswith("INSERT INTO persona_engine_versions"):
        os.kill(os.getpid(), signal.SIGKILL)

main()
"""


def test_killed_import_is_rolled_back(any_store, persona):
    any_store.save([persona()])
    # Larger than SQLite's page cache, so that uncommitted pages reach the file.
    batch = [persona(f"P{number}", description="é" * 1000) for number in range(1200)]
    write_personas([persona(openness=1), *batch], Path("batch.yml"))
    assert subprocess.run([sys.executable, "-c", KILLED_IMPORT, "import", "batch.yml"]).returncode == -signal.SIGKILL
    assert any_store.all() == [persona()]
    subprocess.run([sys.executable, "-m", "persona_engine", "import", "batch.yml"], check=True)
    assert any_store.count(public_only=False) == 1201
    assert [version.persona.openness for version in any_store.versions("Mira")] == [20, 1]


def test_full_disk_rolls_back_and_recovers(store, persona):
    store.save([persona()])
    batch = [persona(f"P{number}", description="x" * 1000) for number in range(500)]
    original_limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, original_limits[1]))
    try:
        with pytest.raises(PersonaError, match="space, then try again"):
            store.save(batch)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, original_limits)
    assert store.all() == [persona()]
    assert len(store.save(batch).added) == 500


def test_missing_file_raises_until_restored(store, persona):
    store.save([persona()])
    Path("personas.db").rename("elsewhere.db")
    with pytest.raises(PersonaError, match="Restore the file"):
        store.find("Mira")
    assert not Path("personas.db").exists()
    Path("elsewhere.db").rename("personas.db")
    assert store.find("Mira") == persona()


def test_replaced_file_is_reopened(store, persona):
    store.save([persona()])
    Path("backup.db").write_bytes(Path("personas.db").read_bytes())
    store.delete("Mira")
    Path("backup.db").replace("personas.db")
    assert store.find("Mira") == persona()


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_server_outage_raises_and_recovers(any_store, postgres, persona):
    any_store.save([persona()])
    with postgres.simulate_outage(), pytest.raises(PersonaError, match="Check that it is available") as caught:
        any_store.find("Mira")
    assert PASSWORD not in str(caught.value)
    assert any_store.find("Mira") == persona()


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_locked_table_times_out_and_recovers(database_url, persona, monkeypatch):
    monkeypatch.setattr(database, "TIMEOUT_SECONDS", 1)
    with closing(open_store()) as store:
        with connect_database(database_url) as other:
            other.exec_driver_sql("BEGIN; LOCK persona_engine_personas IN EXCLUSIVE MODE")
            with pytest.raises(PersonaError, match="Another program holds a lock"):
                store.save([persona()])
        assert store.save([persona()]).added == ["Mira"]


def test_schema_0001_migrates_without_data_loss(project, persona):
    with closing(sqlite3.connect("personas.db")) as connection:
        connection.executescript(Path(__file__).with_name("schema_0001.sql").read_text(encoding="utf-8"))
    # The entries that it had synced, before Mira was edited and Nia deleted.
    write_personas([persona(default=True), persona("Nia")], project / "data" / "personas" / "people.yml")
    with closing(open_store()) as store, closing(sqlite3.connect("personas.db")) as connection:
        private = persona("Zoë", public=False, description="Kept from visitors.")
        assert store.all() == [persona(default=True, openness=1), private]
        assert store.deleted() == [persona("Nia")]
        assert [version.persona.openness for version in store.versions("Mira")] == [20, 1]
        assert connection.execute("SELECT * FROM persona_engine_conversations").fetchall() == []
