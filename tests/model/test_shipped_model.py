import json

import pytest
from rich.progress import Progress

from persona_engine import Engine, PersonaError
from persona_engine.ipip50 import IPIP50
from persona_engine.language.statement import negate_question
from persona_engine.model.files import TRAINED_ON_FILE
from persona_engine.paths import SHIPPED_MODEL
from persona_engine.training.datasets.model_written import EVALUATION_DIRECTORY, list_evaluation_sentences
from persona_engine.training.datasets.splits import compute_fingerprint, read_table
from persona_engine.training.evaluation.evaluate import evaluate_model
from persona_engine.training.evaluation.heads import measure_markers

RECORDED = json.loads((SHIPPED_MODEL.parent / "figures.json").read_text())
# Runtimes round differently, and int8 amplifies that. It is too small to let one crisis or hate case through.
TOLERANCE = 0.003


def find_overlap(engine, sentences):
    """Return the sentences that were trained on, as typed or as parsed. The IPIP-50 is always trained on."""
    trained_on = set((SHIPPED_MODEL / TRAINED_ON_FILE).read_text().split())
    ipip50 = {compute_fingerprint(item.text) for item in IPIP50}
    assert ipip50 <= trained_on
    trained_on -= ipip50
    return [
        text
        for text in sentences
        if trained_on
        & {compute_fingerprint(text), compute_fingerprint(engine.classifier.parse_question(text).encoder_text)}
    ]


def find_regressions(metrics):
    return [
        (metric.name, metric.value, RECORDED[metric.name])
        for metric in metrics
        if not metric.is_within_bound(RECORDED[metric.name] + (TOLERANCE if metric.lower_is_better else -TOLERANCE))
    ]


@pytest.mark.parametrize("split", ["test", "dev"])
def test_no_evaluation_sentence_was_trained_on(engine, split):
    assert find_overlap(engine, list_evaluation_sentences(split)) == []


def test_no_held_out_public_sentence_was_trained_on(engine, public):
    assert len(public.held_out_facet_items) == 90
    development_chat = [message.text for message in public.list_chat_messages("dev")]
    assert find_overlap(engine, [*public.list_evaluation_sentences("test"), *development_chat]) == []


def test_no_negation_of_held_out_item_was_trained_on(engine, public):
    items = [*public.list_survey_items("test"), *public.list_facet_test_items()]
    assert find_overlap(engine, filter(None, map(negate_question, items))) == []


def test_metrics_meet_recorded_baseline(engine, optional_public):
    """With the public data, this covers every recorded metric."""
    metrics = evaluate_model(engine, optional_public, "test", Progress(disable=True)).metrics
    assert find_regressions(metrics) == []
    if optional_public:
        assert {metric.name for metric in metrics} == RECORDED.keys()


def test_common_markers_reach_both_ends(engine):
    """Words this common cannot be kept out of training, so they are not in the evaluation sets."""
    assert measure_markers(engine, read_table(EVALUATION_DIRECTORY / "common_markers.tsv")).value >= 0.9


def test_model_is_small_and_has_no_executable_format():
    paths = list(SHIPPED_MODEL.iterdir())
    assert sum(path.stat().st_size for path in paths) < 30_000_000
    assert {path.suffix for path in paths} <= {".safetensors", ".onnx", ".json", ".txt"}


def test_directory_without_model_is_named(tmp_path):
    with pytest.raises(PersonaError, match="holds no trained model"):
        Engine.load(tmp_path)
