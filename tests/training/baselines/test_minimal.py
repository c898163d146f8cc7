import json
from dataclasses import asdict

import pytest
from rich.progress import Progress
from typer.testing import CliRunner

from persona_engine.cli import app
from persona_engine.training.baselines.minimal import Outcome, train_minimal
from persona_engine.training.baselines.minimal_results import MinimalResults

EPOCHS = 8


def run_persona(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def parse_rows(output):
    return [line.split() for line in output.splitlines() if " of " in line and line.split()[1].isdigit()]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    directory = tmp_path_factory.mktemp("minimal")
    result = run_persona("train", "--system", "minimal", "--epochs", EPOCHS, "--out", directory)
    assert result.exit_code == 0, result.output
    return directory, result.output


def test_all_designs_learn_and_converge_only_at_full_accuracy(trained):
    outcomes = MinimalResults.from_directory(trained[0]).outcomes
    assert len({(outcome.scale, outcome.nodes) for outcome in outcomes}) == 12
    assert any(outcome.converged_epochs for outcome in outcomes)
    for outcome in outcomes:
        assert len(outcome.epochs) == 50
        assert min(outcome.accuracy) > 0.6
        assert [epochs is not None for epochs in outcome.epochs] == [share == 1 for share in outcome.accuracy]
        assert all(1 <= epochs <= EPOCHS for epochs in outcome.converged_epochs)


def test_one_node_learns_five_answers_more_slowly_than_four(trained):
    outcomes = MinimalResults.from_directory(trained[0]).outcomes
    accuracy = {outcome.nodes: sum(outcome.accuracy) / 50 for outcome in outcomes if outcome.scale == "quinary"}
    assert accuracy[1] < accuracy[4] - 0.02


def test_evaluate_prints_what_training_saved(trained):
    directory, output = trained
    assert len(parse_rows(output)) == 12
    assert parse_rows(run_persona("evaluate", "--system", "minimal", "--model", directory).output) == parse_rows(output)
    assert (directory / "epochs.png").read_bytes().startswith(b"\x89PNG")


def test_epoch_summary_covers_only_converged_networks(tmp_path):
    outcomes = [Outcome("binary", 4, [2, None, 7], [1, 0.9, 1]), Outcome("quinary", 1, [None], [0.5])]
    (tmp_path / "results.json").write_text(json.dumps(asdict(MinimalResults(10, outcomes))))
    assert parse_rows(run_persona("evaluate", "--system", "minimal", "--model", tmp_path).output) == [
        ["binary", "4", "2", "of", "3", "2", "4.5", "7", "90.00%"],
        ["quinary", "1", "0", "of", "1", "-", "-", "-", "50.00%"],
    ]


def test_training_is_deterministic_for_seed(calibration):
    first, again, other = (
        train_minimal(calibration.steps, epochs=1, seed=seed, progress=Progress(disable=True)) for seed in (1, 1, 2)
    )
    assert first == again != other


def test_missing_results_error_names_train_command(tmp_path):
    result = run_persona("evaluate", "--system", "minimal", "--model", tmp_path)
    assert result.exit_code == 1
    assert "persona train --system minimal" in result.output
