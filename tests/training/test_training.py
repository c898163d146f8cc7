from dataclasses import replace

import numpy as np
import pytest
from rich.progress import Progress
from safetensors.numpy import save_file
from typer.testing import CliRunner

from persona_engine.cli import app
from persona_engine.ipip50 import IPIP50
from persona_engine.language.sentence_form import SentenceForm
from persona_engine.model.assembly import assemble_model
from persona_engine.model.calibration import Calibration
from persona_engine.model.int8 import Int8Network
from persona_engine.model.outputs import MESSAGE_LABELS, POLES, TOPICS, WORDINGS, compute_pair_logits
from persona_engine.paths import SHIPPED_MODEL
from persona_engine.persona import FACETS
from persona_engine.training import calibrate, corpus
from persona_engine.training.datasets.splits import get_split
from persona_engine.training.example import Example, TrainingSet, Variant
from persona_engine.training.export import export_graph
from persona_engine.training.fine_tune import Hyperparameters, train_network

CALIBRATION = replace(Calibration.from_directory(SHIPPED_MODEL), encoder_layers=3)
PARTY = Example(
    "i liven up a party",
    rate=1,
    facet="gregariousness",
    keys=np.eye(5)[2],
    regression=np.array([2.5, 0, 0, 0.8, 0, 0]),
    is_rewording=True,
    wording=(IPIP50[0], 1),
    group="party",
)
EXAMPLES = [
    (PARTY, SentenceForm.QUESTION),
    (PARTY.negate_labels("i dampen a party", rate=1), SentenceForm.QUESTION),
    (corpus.build_message("what do you read", "description:books", 1), SentenceForm.VERBATIM),
    (corpus.build_message("i am a pilot", "fact", 1), SentenceForm.QUESTION),
    (corpus.build_message("i am a pilot", "small_talk:remark", 1), SentenceForm.FIRST_PERSON),
]


def train_weights(epochs):
    variants = [[Variant(example.text, form, 1)] for example, form in EXAMPLES]
    training_set = TrainingSet([example for example, _ in EXAMPLES], variants, np.eye(len(EXAMPLES)))
    return train_network(CALIBRATION, training_set, Hyperparameters(epochs=epochs), Progress(disable=True))


def test_every_head_learns_and_survives_export(tmp_path):
    save_file(train_weights(epochs=60), tmp_path / "weights.safetensors")
    CALIBRATION.write_file(tmp_path)
    export_graph(tmp_path)
    (tmp_path / "int8.onnx").write_bytes(assemble_model(tmp_path))
    outputs = Int8Network(tmp_path / "int8.onnx").compute_outputs([example.text for example, _ in EXAMPLES])
    labels = [MESSAGE_LABELS[logits[form].argmax()] for logits, (_, form) in zip(outputs.label, EXAMPLES, strict=True)]
    assert labels == ["rating", "rating", "description", "fact", "small_talk:remark"]
    assert [WORDINGS[index] for index in outputs.wording[:2].argmax(1)] == [(IPIP50[0], 1), (IPIP50[0], -1)]
    assert [POLES[index] for index in outputs.pole[:2].argmax(1)] == [(2, 1), (2, -1)]
    assert outputs.regression[0, 3] > 0 > outputs.regression[1, 3]
    assert (FACETS[outputs.facet[0].argmax()], TOPICS[outputs.topic[2].argmax()]) == ("gregariousness", "books")
    is_related, is_same = compute_pair_logits(*outputs.proposition[:2])
    assert is_related > 0 > is_same


def test_training_is_deterministic_for_seed():
    first, second = train_weights(epochs=2), train_weights(epochs=2)
    assert all(np.array_equal(first[name], second[name]) for name in first)


def test_all_model_written_labels_are_known():
    for example in corpus.generate_messages():
        assert example.labels <= set(MESSAGE_LABELS), example.text
        assert example.topic in (None, *TOPICS), example.text


def test_temperature_undoes_overconfidence():
    is_acceptable = np.array([[True, False]] * 90 + [[False, True]] * 10)
    logits = np.tile([2 * np.log(9), 0], (100, 1))
    assert calibrate.fit_temperature(logits, is_acceptable) == pytest.approx(2)


def test_easy_items_are_endorsed_first():
    rng = np.random.default_rng(0)
    answers = {item.id: rng.integers(1, 6, 500) for item in IPIP50}
    answers["E3"] = np.full(500, 5)
    steps = calibrate.order_steps(answers)
    assert steps["E3"] == [1, 2, 3, 4]
    assert sorted(step for id_ in steps if id_[0] == "A" for step in steps[id_]) == list(range(1, 41))


def test_shipped_steps_match_public_data(engine, public):
    assert calibrate.order_steps(calibrate.get_keyed_answers(public.ipip50)) == engine.predictor.calibration.steps


def test_split_depends_on_normalized_text_and_excludes_ipip50():
    assert {get_split(item.text) for item in IPIP50} == {"train"}
    texts = [f"I don't like number {number}." for number in range(2000)]
    assert [get_split(text) for text in texts] == [
        get_split(text[2:-1].replace("n't", " not").upper()) for text in texts
    ]
    assert np.mean([get_split(text) == "test" for text in texts]) == pytest.approx(0.2, abs=0.03)


def test_convai2_is_only_in_test_split(public):
    splits = [
        split
        for split in ("train", "dev", "test")
        if any(each.source == "convai2" for each in public.list_chat_messages(split))
    ]
    assert splits == ["test"]


@pytest.mark.parametrize("has_data_option", [False, True])
def test_missing_public_data_error_names_docs(tmp_path, has_data_option):
    data = ["--data", str(tmp_path)] if has_data_option else []
    result = CliRunner().invoke(app, ["train", "--out", str(tmp_path / "model"), *data])
    assert result.exit_code == 1
    assert "docs/training.md" in result.output
