"""Runs the tests in bot/persona_rasa/tests, which import Rasa, in Rasa's environment."""

import os
import subprocess
import sys

import pytest
from uv import find_uv_bin

from persona_engine.launcher.rasa_environment import (
    CONSTRAINTS_FILE,
    DISTRIBUTION_DIRECTORY,
    ensure_rasa_python,
    get_rasa_variables,
)

TEST_FILES = sorted(DISTRIBUTION_DIRECTORY.glob("tests/test_*.py"))


@pytest.fixture(scope="module")
def test_packages(tmp_path_factory):
    """A directory with pytest for Python 3.10, so that nothing is installed into Rasa's environment."""
    directory = tmp_path_factory.mktemp("test-packages")
    options = ["--python", ensure_rasa_python(), "--target", directory, "--constraints", CONSTRAINTS_FILE.name]
    command = [find_uv_bin(), "pip", "install", "--quiet", "--group", "test", *options]
    subprocess.run(command, cwd=DISTRIBUTION_DIRECTORY, check=True)
    return directory


def test_the_suite_is_found():
    assert TEST_FILES


@pytest.mark.parametrize("file", TEST_FILES, ids=lambda file: file.stem)
def test_passes_in_rasa_environment(test_packages, file):
    environment = os.environ | get_rasa_variables() | {"PERSONA_ENGINE_PYTHON": sys.executable}
    environment["PYTHONPATH"] += f"{os.pathsep}{test_packages}"
    command = [ensure_rasa_python(), "-m", "pytest", "--quiet", "--tb=short", file]
    result = subprocess.run(command, cwd=file.parent, env=environment, capture_output=True, text=True)
    if result.returncode or "skipped" in result.stdout:
        pytest.fail(result.stdout + result.stderr, pytrace=False)
