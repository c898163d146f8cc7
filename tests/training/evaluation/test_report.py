import json
import re

import numpy as np
import pytest
from typer.testing import CliRunner

from persona_engine.cli import app
from persona_engine.ipip50 import IPIP50
from persona_engine.training.datasets import model_written
from persona_engine.training.datasets.model_written import Rewording
from persona_engine.training.evaluation.metrics import Metric
from persona_engine.training.evaluation.plots import compute_answer_shares
from persona_engine.training.evaluation.report import Report
from persona_engine.training.evaluation.rewordings import DECLINED, RewordingResults, compute_similarities

MARKUP = "I like <b>order</b> & $x^$."
REWORDINGS = [
    Rewording("Always right.", IPIP50[0], 1, "paraphrase"),
    Rewording("Half right.", IPIP50[1], -1, "opposite"),
    Rewording(MARKUP, IPIP50[0], -1, "negated_paraphrase"),
    Rewording("Declined.", IPIP50[2], 1, "chat"),
]
RESULTS = RewordingResults(
    REWORDINGS,
    expected=np.array([[1, 2, 5, 1], [5, 4, 1, 1]]),
    actual=np.array([[1, 2, 1, DECLINED], [5, 5, 5, DECLINED]]),
)


def build_report(results, metrics=()):
    return Report(title="A <title>", metrics=metrics, rewordings=results, similarities=np.array([0.9, 0.5, -0.2, 0.7]))


def run_evaluate(*arguments):
    return CliRunner().invoke(app, ["evaluate", "--sets", "dev", *map(str, arguments)])


@pytest.mark.parametrize(
    ("metric", "expected"),
    [
        (Metric("a", 0.95, 1500, 0.95), ("95.00%", "1,500", ">= 95.00%", "met")),
        (Metric("a", 0.02, 50, 0.01, lower_is_better=True), ("2.00%", "50", "<= 1.00%", "missed")),
        (Metric("a", 0.0, 50, 0.0, lower_is_better=True), ("0.00%", "50", "<= 0.00%", "met")),
        (Metric("a", 0.8, 50, is_share=False), ("0.800", "50", "", "")),
    ],
)
def test_metric_cells_report_target_result(metric, expected):
    assert metric.format_cells() == ("a", *expected)


def test_heat_map_has_column_for_declined():
    shares = compute_answer_shares(RESULTS)
    assert shares[0].tolist() == [0.25, 0, 0, 0, 0.25, 0.5]
    assert shares.sum(axis=1).tolist() == [1, 1, 0, 1, 1]


def test_worst_errors_are_sorted_and_omit_correct_answers():
    assert [(row[2], *row[5:]) for row in build_report(RESULTS).list_worst_errors()] == [
        ("Declined.", "0.0%", "declined", "0.70"),
        (MARKUP, "0.0%", "4.00", "-0.20"),
        ("Half right.", "50.0%", "0.50", "0.50"),
    ]


def test_report_is_self_contained_and_escapes_markup(tmp_path):
    build_report(RESULTS, [Metric("share", np.float32(0.5), 4), Metric("r", float("nan"), 4, 0.95)]).write_files(
        tmp_path
    )
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "I like &lt;b&gt;order&lt;/b&gt; &amp; $x^$." in page
    assert "<h1>A &lt;title&gt;</h1>" in page
    assert re.findall(r'(?:src|href)="([^,"]*)', page) == ["data:image/png;base64"] * 3
    assert json.loads((tmp_path / "figures.json").read_text()) == {"share": 0.5, "r": None}


def test_report_without_errors_omits_error_table():
    page = build_report(RewordingResults(REWORDINGS, RESULTS.expected, RESULTS.expected)).render_html()
    assert "0 of 4 rewordings" in page
    assert '<table id="errors">' not in page


def test_each_rewording_is_compared_with_its_own_original(engine):
    first, second = IPIP50[:2]
    pairs = [(second.text, second), (second.text, first), (first.text, first)]
    rewordings = [Rewording(*pair, 1, "") for pair in pairs]
    cosines = compute_similarities(lambda texts: engine.predictor.network.compute_outputs(texts).embedding, rewordings)
    assert cosines[[0, 2]] == pytest.approx(1, abs=1e-3)
    assert cosines[1] < 0.95


@pytest.fixture
def small_dev_sets(tmp_path, monkeypatch):
    """Every eleventh development sentence."""
    (tmp_path / "dev").mkdir()
    for path in (model_written.EVALUATION_DIRECTORY / "dev").glob("*.tsv"):
        (tmp_path / "dev" / path.name).write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[::11]))
    monkeypatch.setattr(model_written, "EVALUATION_DIRECTORY", tmp_path)


def test_evaluate_prints_the_figures_and_says_which_need_public_data(tmp_path, small_dev_sets):
    result = run_evaluate("--out", tmp_path / "new")
    assert result.exit_code == 0, result.output
    metrics = json.loads((tmp_path / "new" / "figures.json").read_text())
    assert re.search(rf"Rewordings: exact +{metrics['Rewordings: exact']:.2%} .* (met|missed)", result.output)
    assert "Omitted without --data" in result.output
    assert '<table id="kinds">' in (tmp_path / "new" / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("option", "message"), [("--model", "holds no trained model"), ("--data", "is missing"), ("--out", "Cannot write")]
)
def test_invalid_directory_error_names_cause(tmp_path, option, message):
    (tmp_path / "file").touch()
    result = run_evaluate("--out", tmp_path, option, tmp_path / "file")
    assert result.exit_code == 1
    assert message in result.output
