import os
import shutil
import subprocess
import sys
import tempfile
import time

import psutil
import pytest
from serving import start_server

from persona_engine.errors import PersonaError
from persona_engine.launcher.rasa_model import build_model, ensure_rasa_model, get_model_path, is_valid_archive
from persona_engine.paths import SHIPPED_PROJECT

INPUTS = ("config.yml", "domain.yml", "data/nlu.yml", "data/rules.yml")


@pytest.fixture
def project(rasa_model, tmp_path):
    for directory in ("models", "data/personas"):
        (tmp_path / directory).mkdir(parents=True)
    for name in INPUTS:
        shutil.copy(SHIPPED_PROJECT / name, tmp_path / name)
    shutil.copy(rasa_model, tmp_path / "models")
    return tmp_path


def test_persona_and_tsv_files_do_not_trigger_a_rebuild(project):
    [model] = (project / "models").iterdir()
    built_at = model.stat().st_mtime_ns
    (project / "data/personas/new.yml").write_text("personas: []")
    (project / "data/sentences.tsv").write_text("text")
    assert ensure_rasa_model(project) == model
    assert model.stat().st_mtime_ns == built_at


@pytest.mark.parametrize("name", [*INPUTS, "data/stories.yml"])
def test_changed_input_changes_the_model_path(project, name):
    with (project / name).open("a") as file:
        file.write("# changed\n")
    assert not get_model_path(project).exists()


def test_failed_build_reports_the_cause_and_keeps_the_old_model(project, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(project))
    before = list((project / "models").iterdir())
    (project / "config.yml").write_text("pipeline: [")
    with pytest.raises(PersonaError, match=r"(?s)Rasa's training stopped. YamlSyntaxException.*pipeline: "):
        build_model(project, get_model_path(project))
    assert list((project / "models").iterdir()) == before


@pytest.mark.parametrize(
    "corrupt", [lambda old: b"", lambda old: old[:-9], lambda old: old[:999] + b"junk" + old[1003:]]
)
def test_corrupt_archive_is_detected(project, corrupt):
    model = get_model_path(project)
    assert is_valid_archive(model)
    model.write_bytes(corrupt(model.read_bytes()))
    assert not is_valid_archive(model)


def test_concurrent_builds_recover_from_corruption_and_a_killed_build(project):
    def start_setup():
        command = [sys.executable, "-m", "persona_engine", "setup"]
        return subprocess.Popen(command, cwd=project, env={**os.environ, "TMPDIR": str(project)})

    shutil.copytree(SHIPPED_PROJECT / "actions", project / "actions")
    shutil.copytree(SHIPPED_PROJECT / "data/personas", project / "data/personas", dirs_exist_ok=True)
    model = get_model_path(project)
    model.write_bytes(model.read_bytes()[:5000])
    killed = start_setup()
    while not list(project.glob("persona-*/cache")):  # until Rasa's training has started
        assert killed.poll() is None
        time.sleep(0.05)
    training = psutil.Process(killed.pid).children()
    killed.kill()
    killed.wait()
    _, remaining = psutil.wait_procs(training, timeout=30)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in remaining)
    assert not is_valid_archive(model)

    assert [run.wait(900) for run in [start_setup(), start_setup()]] == [0, 0]
    assert list((project / "models").iterdir()) == [model]
    with start_server(project) as server:
        assert server.send_message("visitor", "hello")[0].startswith("Hello")
        assert "Built" not in server.read_output()
