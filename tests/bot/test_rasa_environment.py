"""Creating Rasa's Python 3.10 environment, and selecting a host's own."""

import os
import signal
import subprocess
import sys
import time

import pytest

from persona_engine.errors import PersonaError
from persona_engine.launcher.rasa_environment import (
    CONSTRAINTS_FILE,
    PYTHON_VARIABLE,
    RASA_VERSION,
    ensure_rasa_python,
    get_rasa_version,
)

PRINT_PYTHON = "from persona_engine.launcher.rasa_environment import ensure_rasa_python; print(ensure_rasa_python())"


@pytest.fixture
def data_directory(tmp_path, monkeypatch):
    """An empty user data directory, with the working directory in an empty project."""
    (tmp_path / "my bot").mkdir()
    monkeypatch.chdir(tmp_path / "my bot")
    monkeypatch.delenv(PYTHON_VARIABLE, raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "user data"))
    return tmp_path / "user data"


def start_installation():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", PRINT_PYTHON], start_new_session=True, **pipes)


def test_concurrent_first_runs_after_an_interruption_install_once(data_directory, tmp_path):
    (tmp_path / "my bot/requirements-rasa.txt").write_text("inflection\n")
    with start_installation() as interrupted:
        while not list(data_directory.glob("*/rasa/*/lib/*/site-packages/rasa")):
            assert interrupted.poll() is None, interrupted.stderr.read()
            time.sleep(0.05)
        os.killpg(interrupted.pid, signal.SIGKILL)

    outputs = [process.communicate(timeout=1800) for process in [start_installation(), start_installation()]]
    python = ensure_rasa_python()
    assert [stdout.strip() for stdout, _ in outputs] == [str(python)] * 2, outputs
    assert sum("Installing Rasa" in stderr for _, stderr in outputs) == 1
    assert python.is_relative_to(data_directory)
    script = "import inflection, jsonschema, rasa; print(jsonschema.__version__, rasa.__version__)"
    assert subprocess.check_output([python, "-c", script], text=True).split() == ["3.2.0", RASA_VERSION]
    assert sum(path.lstat().st_size for path in python.parents[1].rglob("*")) < 2.3e9


def test_conflicting_project_requirement_is_reported_on_every_run(data_directory, tmp_path):
    (tmp_path / "my bot/requirements-rasa.txt").write_text("jsonschema>=4\n")
    for _ in range(2):
        with pytest.raises(PersonaError, match=r"could not be installed.*requirements-rasa\.txt"):
            ensure_rasa_python()


def test_unwritable_data_directory_is_reported(data_directory):
    data_directory.touch()
    with pytest.raises(PersonaError, match="set XDG_DATA_HOME"):
        ensure_rasa_python()


def test_host_environment_is_used_without_installing(request, monkeypatch):
    python = ensure_rasa_python()
    data_directory = request.getfixturevalue("data_directory")
    monkeypatch.setenv(PYTHON_VARIABLE, str(python))
    assert (ensure_rasa_python(), get_rasa_version()) == (python, RASA_VERSION)
    assert not data_directory.exists()


@pytest.mark.parametrize(("python", "cause"), [(sys.executable, "does not have Rasa"), ("missing", "cannot be run")])
def test_unusable_host_environment_is_rejected(monkeypatch, python, cause):
    monkeypatch.setenv(PYTHON_VARIABLE, python)
    with pytest.raises(PersonaError, match=f"{PYTHON_VARIABLE} is .*{cause}"):
        ensure_rasa_python()


def test_constraints_pin_rasa_and_name_no_url():
    constraints = CONSTRAINTS_FILE.read_text()
    assert f"rasa=={RASA_VERSION}" in constraints.split()
    assert "://" not in constraints
