import asyncio
import os
import subprocess

import pytest
from persona_rasa.tracker_store import open_repositories
from services import database_url, postgres, redis  # noqa: F401


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """An empty project in the working directory, with its own SQLite file and no Redis."""
    (tmp_path / "data" / "personas").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PERSONA_DATABASE_URL", raising=False)
    monkeypatch.delenv("PERSONA_REDIS_URL", raising=False)
    yield tmp_path
    open_repositories.clear()


@pytest.fixture
def run_async():
    """Runs a coroutine, on one event loop for the whole test."""
    loop = asyncio.new_event_loop()
    yield loop.run_until_complete
    loop.close()


@pytest.fixture
def run_persona():
    """Runs the `persona` command on its own Python, with standard error merged into standard output."""

    def run_command(*arguments):
        return subprocess.run(
            [os.environ["PERSONA_ENGINE_PYTHON"], "-E", "-m", "persona_engine", *arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    return run_command


@pytest.fixture
def migrate_database(run_persona):
    """Creates the tables with the command that the docs give for a stock `rasa run`."""
    return lambda: run_persona("list").check_returncode()
