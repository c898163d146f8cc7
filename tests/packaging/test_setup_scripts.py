"""The scripts behind `make`, in a directory whose name has a space. uv is faked, so nothing is downloaded."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FAKE_UV = """echo "$@" >>calls
if [ "$1" = venv ]; then
    mkdir -p .venv/bin && printf '#!/bin/sh\\necho Python 3.14.0' >.venv/bin/python && chmod +x .venv/bin/python
fi"""


@pytest.fixture
def checkout(tmp_path):
    directory = tmp_path / "a checkout"
    shutil.copytree(ROOT / "scripts", directory / "scripts")
    for name in ("Makefile", "pyproject.toml", "constraints.txt", ".python-version"):
        shutil.copy(ROOT / name, directory)
    return directory


def write_script(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def run_make(checkout):
    return subprocess.run(["make", "environment"], cwd=checkout, capture_output=True, text=True)


def test_install_is_repeated_only_when_pins_change(checkout):
    write_script(checkout / ".tools/bin/uv", FAKE_UV)
    calls = checkout / "calls"
    assert run_make(checkout).returncode == 0
    assert "--compile-bytecode" in calls.read_text()
    calls.unlink()
    assert run_make(checkout).returncode == 0
    assert not calls.exists()
    (checkout / "constraints.txt").write_text("six==1.17.0\n")
    assert run_make(checkout).returncode == 0
    assert "pip install" in calls.read_text()


def test_nvidia_driver_selects_gpu_extra(checkout, monkeypatch):
    write_script(checkout / ".tools/bin/uv", FAKE_UV)
    write_script(checkout / "driver/nvidia-smi", "")
    monkeypatch.setenv("PATH", str(checkout / "driver"), prepend=":")
    assert run_make(checkout).returncode == 0
    assert "--editable .[gpu]" in (checkout / "calls").read_text()


@pytest.mark.parametrize(("step", "message"), [("venv", "Python 3.14 is needed"), ("pip", "could not be installed")])
def test_failed_step_is_reported_and_retried(checkout, step, message):
    write_script(checkout / ".tools/bin/uv", f'[ "$1" != {step} ] || exit 1\n{FAKE_UV}')
    assert message in run_make(checkout).stderr
    write_script(checkout / ".tools/bin/uv", FAKE_UV)
    assert run_make(checkout).returncode == 0
    assert list(checkout.glob(".venv/.installed-*"))


def test_foreign_environment_is_not_replaced(checkout):
    write_script(checkout / ".tools/bin/uv", FAKE_UV)
    (checkout / ".venv").mkdir()
    assert ".venv is not a working Python 3.14 environment" in run_make(checkout).stderr


@pytest.mark.parametrize("name", ["constraints.txt", "bot/persona_rasa/constraints.txt"])
def test_pins_are_exact_and_have_no_url(name):
    pins = [line for line in (ROOT / name).read_text().splitlines() if not line.startswith("#")]
    assert len(pins) > 100
    assert [pin for pin in pins if not re.fullmatch(r"[\w.-]+==[\w.]+", pin)] == []


def test_command_reference_matches_help():
    generated = subprocess.check_output([sys.executable, ROOT / "scripts/command_reference.py"], text=True)
    assert generated == (ROOT / "docs/commands.md").read_text(), "Run: make reference"
