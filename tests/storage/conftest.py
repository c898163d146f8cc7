from contextlib import closing
from dataclasses import replace

import pytest
from services import database_url, postgres  # noqa: F401

from persona_engine.persona import Persona
from persona_engine.storage import open_store

MIRA = Persona(name="Mira", openness=20, conscientiousness=30, extraversion=35, agreeableness=15, neuroticism=20)


@pytest.fixture
def persona():
    """A factory for Mira, with any fields overridden."""
    return lambda name="Mira", **changes: replace(MIRA, name=name, **changes)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """An empty project in the current directory, with its own SQLite file."""
    directory = tmp_path.resolve() / "project"
    (directory / "data" / "personas").mkdir(parents=True)
    monkeypatch.chdir(directory)
    monkeypatch.delenv("PERSONA_DATABASE_URL", raising=False)
    return directory


@pytest.fixture
def store(project):
    with closing(open_store()) as opened_store:
        yield opened_store


@pytest.fixture
def any_store(project, database_url):  # noqa: F811
    """A store on each of SQLite and PostgreSQL."""
    with closing(open_store()) as opened_store:
        yield opened_store
