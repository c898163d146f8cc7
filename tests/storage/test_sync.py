"""Which entries of the project's files `open_store` imports."""

import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from persona_engine import paths
from persona_engine.errors import PersonaError
from persona_engine.persona import TRAITS
from persona_engine.storage import open_store
from persona_engine.storage.database import TIMEOUT_SECONDS
from persona_engine.storage.persona_files import read_personas, write_personas


def write_file(project, *personas, file="people.yml"):
    path = project / "data" / "personas" / file
    path.parent.mkdir(parents=True, exist_ok=True)
    write_personas(personas, path)
    return path


def sync_and_get_openness(project=None):
    return {persona.name: persona.openness for persona in open_store(project).all()}


@pytest.fixture
def shared_database(tmp_path, monkeypatch):
    monkeypatch.setenv("PERSONA_DATABASE_URL", f"sqlite:///{tmp_path / 'shared.db'}")


def test_only_visible_yaml_files_are_read(project, persona):
    for name, file in [("A", "a.yml"), ("B", "b.yaml"), ("C", "c.YML"), ("D", "._a.yml"), ("E", "a.yml.bak")]:
        write_file(project, persona(name), file=file)
    assert list(sync_and_get_openness()) == ["A", "B", "C"]


def test_restart_preserves_imports_and_deletions(project, persona):
    write_file(project, persona(default=True), persona("Nia"))
    store = open_store()
    store.save([persona(openness=1), persona("Oz", default=True)])
    store.delete("Nia")
    assert sync_and_get_openness() == {"Mira": 1, "Oz": 20}
    assert store.default().name == "Oz"


def test_only_edited_entry_is_imported(project, persona):
    write_file(project, persona(), persona("Nia"))
    open_store().save([persona(openness=1), persona("Nia", openness=1)])
    write_file(project, persona(), persona("Nia", openness=2))
    assert sync_and_get_openness() == {"Mira": 1, "Nia": 2}


def test_formatting_and_file_name_changes_import_nothing(project, persona):
    path = write_file(project, persona())
    open_store().delete("Mira")
    path.write_text("# A comment\n" + path.read_text().replace("openness: 20", "O: medium"))
    path.rename(path.with_name("renamed.yaml"))
    assert sync_and_get_openness() == {}


def test_read_only_database_opens_after_formatting_change(project, persona, monkeypatch):
    path = write_file(project, persona())
    open_store().close()
    monkeypatch.setenv("PERSONA_DATABASE_URL", "sqlite:///file:personas.db?mode=ro&uri=true")
    path.write_text("# A comment\n" + path.read_text())
    assert sync_and_get_openness() == {"Mira": 20}
    write_file(project, persona(openness=1))
    with pytest.raises(PersonaError, match="writable"):
        open_store()


def test_unchanged_files_import_no_yaml_library(project, persona):
    write_file(project, persona())
    code = "import sys, persona_engine.storage as s; s.open_store(); print({'pydantic', 'ruamel'} & set(sys.modules))"
    first, second = (subprocess.check_output([sys.executable, "-c", code], text=True) for _ in range(2))
    assert "pydantic" in first and "ruamel" in first
    assert second == "set()\n"


def test_unchanged_files_take_no_lock(project, persona):
    write_file(project, persona())
    open_store().close()
    with closing(sqlite3.connect("personas.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        start_time = time.monotonic()
        assert sync_and_get_openness() == {"Mira": 20}
        assert time.monotonic() - start_time < TIMEOUT_SECONDS


def test_unreadable_file_is_reported_after_successful_sync(project, persona):
    path = write_file(project, persona())
    open_store()
    path.with_name("dangling.yml").symlink_to("missing.yml")
    with pytest.raises(PersonaError, match=r"dangling\.yml: No such file"):
        open_store()


def test_reverted_edit_is_imported(project, persona):
    for openness in (1, 2, 1):
        write_file(project, persona(openness=openness))
        assert sync_and_get_openness() == {"Mira": openness}


def test_editing_deleted_persona_restores_it(project, persona):
    write_file(project, persona())
    open_store().delete("Mira")
    write_file(project, persona(openness=1))
    assert sync_and_get_openness() == {"Mira": 1}


def test_removing_entry_deletes_nothing(project, persona):
    path = write_file(project, persona())
    open_store()
    path.unlink()
    assert sync_and_get_openness() == {"Mira": 20}


def test_projects_sharing_database_do_not_reimport(tmp_path, persona, shared_database):
    one, two = tmp_path / "one", tmp_path / "two"
    write_file(one, persona(openness=1))
    write_file(two, persona(openness=2))
    assert [sync_and_get_openness(each)["Mira"] for each in (one, two, one, two, one)] == [1, 2, 2, 2, 2]
    assert len(open_store(one).versions("Mira")) == 2


def test_moved_project_preserves_deletions_and_syncs(tmp_path, persona):
    write_file(tmp_path / "old", persona(), persona("Nia"))
    open_store(tmp_path / "old").delete("Nia")
    new = shutil.copytree(tmp_path / "old", tmp_path / "new")
    assert sync_and_get_openness(new) == {"Mira": 20}
    write_file(new, persona(openness=1), persona("Nia"))
    assert sync_and_get_openness(new) == {"Mira": 1}


def test_shipped_personas_are_not_imported_into_other_projects_database(
    project, tmp_path, persona, shared_database, monkeypatch
):
    write_file(project, persona(openness=1))
    open_store()
    monkeypatch.chdir(tmp_path)
    assert sync_and_get_openness() == {"Mira": 1}


def test_checkout_database_is_independent_of_working_directory(project, tmp_path, persona, monkeypatch):
    write_file(project, persona())
    monkeypatch.setattr(paths, "SHIPPED_PROJECT", project)
    monkeypatch.chdir(tmp_path)
    assert sync_and_get_openness() == {"Mira": 20}
    assert list(tmp_path.rglob("*.db")) == [project / "personas.db"]


def test_installed_package_uses_user_data_directory(tmp_path, persona, monkeypatch):
    package = tmp_path / "site-packages" / "persona_engine"
    write_file(package / "_project", persona())
    monkeypatch.setattr(paths, "_PACKAGE_DIRECTORY", package)
    monkeypatch.setattr(paths, "SHIPPED_PROJECT", package / "_project")
    monkeypatch.setattr(paths, "user_data_path", lambda name, **_: tmp_path / "user data" / name)
    monkeypatch.chdir(tmp_path)
    assert sync_and_get_openness() == {"Mira": 20}
    assert list(tmp_path.rglob("*.db")) == [tmp_path / "user data" / "persona-engine" / "personas.db"]


def test_shipped_personas_span_every_trait(persona):
    shipped = read_personas((paths.SHIPPED_PROJECT / "data" / "personas").glob("*.yml"))
    assert persona(description="A blunt, sociable planner.", default=True) in shipped
    for trait in TRAITS:
        scores = [getattr(each, trait) for each in shipped]
        assert min(scores) <= 10 and max(scores) >= 30
