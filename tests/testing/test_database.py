from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from services import connect_database
from sqlalchemy import inspect

from persona_engine.storage import open_store
from persona_engine.testing.database import ScratchDatabase

FILE = "personas: [{name: Ada, type: INTJ}, {name: Bo, type: ENFP}, {name: Cy, type: ISTP}]"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PERSONA_DATABASE_URL", raising=False)
    Path("data/personas").mkdir(parents=True)
    Path("data/personas/all.yml").write_text(FILE)


@pytest.fixture
def scratch(tmp_path_factory):
    with closing(ScratchDatabase(tmp_path_factory.mktemp("scratch"))) as database:
        yield database


def read_tables(url):
    with connect_database(url) as connection:
        names = inspect(connection).get_table_names()
        return {name: connection.exec_driver_sql(f"SELECT * FROM {name}").all() for name in names}


def test_copy_has_stored_edits_and_new_files_and_leaves_the_source_unchanged(database_url, scratch):
    with closing(open_store()) as source:
        source.save([replace(source.get("Ada"), openness=1, public=False)])
        source.delete("Bo")
    Path("data/personas/new.yml").write_text("personas: [{name: Di, type: ESFJ}]")
    before = read_tables(database_url)

    scratch.copy_personas()
    assert [persona.name for persona in scratch.personas.all()] == ["Ada", "Cy", "Di"]
    assert (scratch.personas.get("Ada").openness, scratch.personas.default().name) == (1, "Cy")
    scratch.personas.delete("Cy")
    assert read_tables(database_url) == before


def test_empty_source_database_gets_no_tables(database_url, scratch):
    scratch.copy_personas()
    assert len(scratch.personas.all()) == 3
    assert not Path("personas.db").exists()
    assert read_tables(database_url) == {}


def test_preserve_personas_reverts_changes(scratch):
    scratch.copy_personas()
    before = scratch.personas.all()
    with scratch.preserve_personas():
        scratch.personas.save([replace(scratch.personas.delete("Ada"), name="Eve", default=True)])
    assert scratch.personas.all() == before
