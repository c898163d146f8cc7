"""Opening a database: migrations, concurrent starts, and error messages."""

import socket
import sqlite3
import subprocess
import sys
import traceback
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from services import connect_database

from persona_engine.errors import PersonaError
from persona_engine.storage import database, open_store, tables
from persona_engine.storage.migrations import VERSION_TABLE
from persona_engine.storage.persona_files import write_personas
from persona_engine.storage.urls import parse_url, redact_passwords


def execute_sql(statement):
    with closing(sqlite3.connect("personas.db", isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


@pytest.fixture
def get_open_error(monkeypatch):
    def open_url(url):
        monkeypatch.setenv("PERSONA_DATABASE_URL", url)
        with pytest.raises(PersonaError) as caught:
            open_store()
        # A logged traceback must not contain the password either.
        assert "s3cret" not in "".join(traceback.format_exception(caught.value))
        return str(caught.value)

    return open_url


def test_migrations_match_table_definitions(any_store, database_url):
    with connect_database(database_url) as connection:
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        differences = compare_metadata(context, tables.metadata)
    assert differences == []


@pytest.mark.parametrize("scheme", ["postgresql", "postgres", "postgresql+psycopg"])
@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_postgres_url_schemes_connect(database_url, persona, monkeypatch, scheme):
    monkeypatch.setenv("PERSONA_DATABASE_URL", f"{scheme}://{database_url.partition('://')[2]}")
    with closing(open_store()) as store:
        assert store.save([persona()]).added == ["Mira"]


def test_database_can_be_shared_with_another_program():
    execute_sql("CREATE TABLE alembic_version AS SELECT 'theirs' AS version_num")
    open_store()
    assert execute_sql("SELECT * FROM alembic_version") == [("theirs",)]
    assert execute_sql("SELECT name FROM sqlite_master WHERE name NOT LIKE '%persona_engine_%'") == [
        ("alembic_version",)
    ]


def test_concurrent_starts_migrate_and_sync_once(project, persona, database_url):
    write_personas([persona()], project / "data" / "personas" / "mira.yml")
    code = "import alembic.command, persona_engine.storage as s; print(flush=True); input(); s.open_store().get('Mira')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with (
        subprocess.Popen([sys.executable, "-c", code], **pipes) as one,
        subprocess.Popen([sys.executable, "-c", code], **pipes) as two,
    ):
        for process in (one, two):
            process.stdout.readline()
        for process in (one, two):
            process.stdin.write(b"\n")
        assert (one.wait(60), two.wait(60)) == (0, 0)
    assert len(open_store().versions("Mira")) == 1


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("personas.db", "not a database URL"),
        ("ann:s3cret@127.0.0.1/bots", "not a database URL"),
        ("postgresql://ann:s3cret/bots", "not a database URL"),
        ("postgresql://ann:p@s3cret@127.0.0.1/bots", "%40"),
        ("postgresql:///ann:s3cret@127.0.0.1/bots", "%40"),
        ("postgress://ann:s3cret@127.0.0.1/bots", "unknown database dialect, 'postgress'"),
        ("a+b+c://ann:s3cret@127.0.0.1/bots", "Write it like"),
        ("sqlite://ann:s3cret@personas.db", "Write it like"),
        ("sqlite:///personas.db?timeout=soon", "Write it like"),
        ("sqlite+aiosqlite:///personas.db", "Remove '+aiosqlite'"),
        ("sqlite:///no/such/directory.db", "Check that its directory exists"),
    ],
)
def test_invalid_url_error_has_remedy(get_open_error, url, expected):
    assert expected in get_open_error(url)


def test_missing_driver_error_names_package(get_open_error, monkeypatch):
    monkeypatch.setitem(sys.modules, "pymysql", None)
    assert "Install the package 'pymysql'" in get_open_error("mysql+pymysql://ann:s3cret@127.0.0.1/bots")


@pytest.mark.parametrize("form", ["ann:s3cret@{}/bots", "{}/bots?password=s3cret"])
def test_unreachable_server_error_names_address(get_open_error, form):
    with socket.socket() as unlistened_socket:
        unlistened_socket.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unlistened_socket.getsockname()[1]}"
        message = get_open_error(f"postgresql://{form.format(address)}")
    assert f"{address}/bots" in message and "Check that it is available" in message


def test_password_is_redacted_from_driver_message():
    url = parse_url("postgres://ann:s3%40cret@127.0.0.1/bots?sslpassword=other")
    assert url.drivername == "postgresql"
    assert redact_passwords("bad s3@cret or other", url) == "bad *** or ***"


def test_non_database_file_is_rejected(get_open_error):
    Path("notes.txt").write_text("Some notes. " * 100)
    assert "Move the file away" in get_open_error("sqlite:///notes.txt")


def test_newer_schema_is_rejected(store, get_open_error):
    execute_sql(f"UPDATE {VERSION_TABLE} SET version_num = '9999'")
    assert "newer release" in get_open_error("")


def test_locked_file_times_out_and_recovers(persona, monkeypatch):
    monkeypatch.setattr(database, "TIMEOUT_SECONDS", 0.05)
    store = open_store()
    with closing(sqlite3.connect("personas.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert open_store().all() == []  # a writer blocks neither startup nor a read
        with pytest.raises(PersonaError, match="Another program holds a lock"):
            store.save([persona()])
    assert store.save([persona()]).added == ["Mira"]


def test_project_path_may_contain_url_characters(tmp_path):
    directory = tmp_path / "100% bots?a=b@c"
    directory.mkdir()
    open_store(directory)
    assert (directory / "personas.db").is_file()
