import re
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from persona_engine import Engine
from persona_engine.cli import app

COMMAND = [sys.executable, "-m", "persona_engine", "simulate", "ipip50", "--out", "pilot.csv", "--people"]


@pytest.fixture(autouse=True)
def working_directory(engine, tmp_path, monkeypatch):
    (tmp_path / "study").mkdir()
    monkeypatch.chdir(tmp_path / "study")
    monkeypatch.setenv("PERSONA_DATABASE_URL", f"sqlite:///{tmp_path / 'personas.db'}")
    monkeypatch.setattr(Engine, "load", lambda: engine)  # reuses the session's real engine
    handler = signal.getsignal(signal.SIGTERM)
    yield
    signal.signal(signal.SIGTERM, handler)


def run_simulate(*options, questionnaire="ipip50", exit_code=0):
    arguments = ["simulate", questionnaire, "--people", "50", "--out", "pilot.csv", *options]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result.output


def read_files(pattern="*"):
    return {path.name: path.read_bytes() for path in Path().glob(pattern)}


def test_reported_seed_reproduces_output():
    seed = re.search(r"--seed (\d+)", run_simulate())[1]
    original_files = read_files()
    assert set(original_files) == {"pilot.csv", "pilot.codebook.csv"}
    run_simulate()
    assert read_files() != original_files
    run_simulate("--seed", seed)
    assert read_files() == original_files


def test_persona_spread_and_points_options_apply():
    run_simulate("--persona", "mira", "--spread", "0", "--points", "7", "--seed", "1")
    table = np.loadtxt("pilot.csv", delimiter=",", skiprows=1)
    assert (table[:, 1:6] == [20, 30, 35, 15, 20]).all()
    assert table[:, 6:].max() == 7


def test_out_of_scope_items_and_key_conflicts_are_reported():
    Path("items.csv").write_text("id,text,trait,key\nq1,I avoid crowds.,E,1\nq2,What is the capital of France?,,\n")
    output = run_simulate(questionnaire="items.csv")
    assert "about personality: q2." in output and "follow the model: q1." in output


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--out", "pilot.xlsx"], ".csv or .tsv"),
        (["--out", "absent/pilot.csv"], "Cannot write absent/pilot.csv"),
        (["--out", "items.csv"], "would replace the questionnaire"),
        (["--persona", "Mirra"], "Did you mean Mira?"),
        (["--people", "0"], "from 1 to"),
    ],
)
def test_invalid_arguments_leave_files_unchanged(options, message):
    Path("items.csv").write_text("text\nI like order.\n")
    original_files = read_files()
    assert message in run_simulate(*options, questionnaire="items.csv", exit_code=1)
    assert read_files() == original_files


@pytest.mark.parametrize(("signal_number", "preserved_pattern"), [(signal.SIGKILL, "pilot*"), (signal.SIGTERM, "*")])
def test_killed_process_preserves_existing_files(signal_number, preserved_pattern):
    run_simulate("--seed", "1", "--points", "7")
    original_files = read_files()
    with subprocess.Popen([*COMMAND, "10000000"], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not any(path.stat().st_size > 10**6 for path in Path().iterdir()):
            time.sleep(0.02)
        process.send_signal(signal_number)
    assert process.returncode not in (0, 1)
    assert read_files(preserved_pattern) == original_files
    run_simulate("--seed", "2")
    assert len(Path("pilot.csv").read_text().splitlines()) == 51


def test_write_error_preserves_existing_files():
    run_simulate("--points", "7")
    original_files = read_files()
    result = subprocess.run(
        [*COMMAND, "100000"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 1
    assert "Cannot write pilot.csv: File too large. No file was changed. Free some space" in result.stderr
    assert read_files() == original_files
