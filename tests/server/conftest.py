"""Two servers that this directory's tests share: the ready-made bot, and a host bot with the persona added."""

import shutil
from contextlib import closing
from pathlib import Path
from uuid import uuid4

import pytest
from serving import start_server

from persona_engine import Persona
from persona_engine.launcher.rasa_model import ensure_rasa_model
from persona_engine.paths import SHIPPED_PROJECT
from persona_engine.persona import TRAITS
from persona_engine.storage import open_store


def get_database_variables(directory):
    return {"PERSONA_DATABASE_URL": f"sqlite:///{directory / 'personas.db'}"}


@pytest.fixture
def sender():
    return uuid4().hex


@pytest.fixture(scope="package")
def server_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("served")


@pytest.fixture(scope="package")
def store(server_directory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(*get_database_variables(server_directory).popitem())
        store = open_store(SHIPPED_PROJECT)
    with closing(store):
        store.save([Persona(name="Hidden", public=False, **dict.fromkeys(TRAITS, 7))])
        yield store


@pytest.fixture(scope="package")
def server(server_directory, store):
    environment = get_database_variables(server_directory) | {"PERSONA_RATE_LIMIT": "0"}
    with start_server(server_directory, "--allow-origin", "HTTPS://Shop.example:443/", env=environment) as server:
        yield server


@pytest.fixture(scope="package")
def host_project(tmp_path_factory):
    project = tmp_path_factory.mktemp("host") / "my bot"
    shutil.copytree(Path(__file__).with_name("host_bot"), project)
    shutil.copytree(SHIPPED_PROJECT / "data/personas", project / "data/personas")
    shutil.copy(SHIPPED_PROJECT / "domain.yml", project / "domain/persona.yml")
    for name in ("config.yml", "data/nlu.yml", "data/rules.yml"):
        shutil.copy(SHIPPED_PROJECT / name, project / name)
    return project


@pytest.fixture(scope="package")
def host(host_project):
    environment = get_database_variables(host_project) | {
        "PERSONA_RATE_LIMIT": "10",
        "PERSONA_TRUSTED_PROXIES": "127.0.0.1, 10.0.0.0/8",
        "PERSONA_OPEN_PAYLOADS": "/menu,/crash,/misreply,/remind,/report",
    }
    with start_server(host_project, env=environment) as server:
        yield server


@pytest.fixture(scope="package")
def copy_host_project(host_project):
    """Copies the host bot, with its model built, into a directory."""
    ensure_rasa_model(host_project)
    return lambda directory: shutil.copytree(host_project, directory / "bot", ignore=shutil.ignore_patterns("*.db*"))


@pytest.fixture
def project(copy_host_project, tmp_path, monkeypatch):
    monkeypatch.delenv("PERSONA_DATABASE_URL", raising=False)
    return copy_host_project(tmp_path)
