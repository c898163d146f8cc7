"""The shipped model's base encoder stands in for BERT-large, so that nothing more is downloaded."""

import json

import numpy as np
import pytest
from rich.progress import Progress
from typer.testing import CliRunner

from persona_engine.cli import app
from persona_engine.ipip50 import IPIP50
from persona_engine.training.baselines.bert import LAYERS_FILE, BertBaseline, Pretrained
from persona_engine.training.datasets import model_written
from persona_engine.training.datasets.model_written import Rewording
from persona_engine.training.evaluation.metrics import draw_random_scores


def run_evaluate(*arguments):
    return CliRunner().invoke(app, ["evaluate", "--system", "bert-large", "--sets", "dev", *map(str, arguments)])


@pytest.fixture(scope="module")
def baseline(calibration):
    base = Pretrained(calibration.encoder, calibration.encoder_revision)
    return BertBaseline.train_layers(base, calibration.steps, epochs=4, seed=0, progress=Progress(disable=True))


def test_baseline_fits_original_items(baseline):
    assert baseline.measure_originals().value > 0.85


def test_expected_answer_is_reversed_for_opposite(baseline):
    item = IPIP50[7]
    same, opposite = (
        Rewording(item.text, item, 1, "paraphrase"),
        Rewording("I put my things away.", item, -1, "opposite"),
    )
    results = baseline.measure_rewordings([same, opposite])
    np.testing.assert_array_equal(results.expected[:, 1], 6 - results.expected[:, 0])
    assert results.accuracy[0] > 0.7


def test_saved_baseline_reloads_and_evaluates(baseline, tmp_path, monkeypatch):
    header, *rows = (
        (model_written.EVALUATION_DIRECTORY / "dev" / "rewordings.tsv").read_bytes().splitlines(keepends=True)
    )
    (tmp_path / "dev").mkdir()
    (tmp_path / "dev" / "rewordings.tsv").write_bytes(b"".join([header, *rows[:20]]))
    monkeypatch.setattr(model_written, "EVALUATION_DIRECTORY", tmp_path)

    baseline.write_files(tmp_path)
    scores, questions = draw_random_scores()[:100], ["I like order.", "Are you shy?"]
    reloaded = BertBaseline(baseline.encoder, BertBaseline.from_directory(tmp_path).layers, baseline.steps)
    np.testing.assert_array_equal(
        reloaded.answer_questions(scores, questions), baseline.answer_questions(scores, questions)
    )

    result = run_evaluate("--model", tmp_path, "--out", tmp_path / "report")
    assert result.exit_code == 0, result.output
    metrics = json.loads((tmp_path / "report" / "figures.json").read_text())
    assert metrics["Originals: exact"] == pytest.approx(baseline.measure_originals().value, abs=1e-3)
    assert metrics["Rewordings: exact"] < metrics["Originals: exact"]
    assert baseline.encoder.pretrained.name in (tmp_path / "report" / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("is_truncated", [False, True])
def test_missing_baseline_error_names_train_command(baseline, tmp_path, is_truncated):
    if is_truncated:
        baseline.write_files(tmp_path)
        (tmp_path / LAYERS_FILE).write_bytes((tmp_path / LAYERS_FILE).read_bytes()[:100])
    result = run_evaluate("--model", tmp_path)
    assert result.exit_code == 1
    assert "persona train --system bert-large" in result.output
