"""Measures the topic, facet and sentence-pair heads, and whether plain markers span the answer scale."""

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np

from persona_engine.emulator import answer_items
from persona_engine.engine import Engine
from persona_engine.language.normalization import normalize_text
from persona_engine.model.outputs import Outputs, compute_pair_logits
from persona_engine.persona import FACETS, MAX_SCORE
from persona_engine.training.datasets.model_written import read_evaluation_table, read_pair_groups
from persona_engine.training.datasets.public import PublicData
from persona_engine.training.datasets.splits import Row, Split
from persona_engine.training.datasets.surveys import parse_keys
from persona_engine.training.evaluation.metrics import Metric


def compute_outputs(engine: Engine, questions: Iterable[str]) -> Outputs[np.ndarray]:
    """The encoder reads each question's restatement, as it does in chat."""
    texts = [engine.classifier.parse_question(question).encoder_text for question in questions]
    return engine.predictor.network.compute_outputs(texts)


def measure_markers(engine: Engine, rows: Sequence[Row]) -> Metric:
    """The marker's trait is at 0 and at 40, and the other traits are at 20."""
    outcomes = []
    for row, prediction in zip(rows, engine.predict_items(row["text"] for row in rows), strict=True):
        scores = MAX_SCORE / 2 * (1 + np.outer([-1, 1], parse_keys(row)))
        outcomes.append(answer_items(scores, [prediction.item])[:, 0].tolist() == [1, 5])
    return Metric.from_outcomes("Plain markers: reach both ends", outcomes, minimum=0.9)


def measure_topics(engine: Engine, split: Split) -> Metric:
    rows = [row for row in read_evaluation_table(split, "messages") if row["label"].startswith("description:")]
    pairs = zip(rows, engine.predict_items(row["text"] for row in rows), strict=True)
    return Metric.from_outcomes(
        "Open questions: right topic", [row["label"] == f"description:{each.topic}" for row, each in pairs]
    )


def measure_facets(engine: Engine, public: PublicData) -> Metric:
    items = public.list_facet_test_items()
    expected = [FACETS.index(public.facet_of_item[normalize_text(text)]) for text in items]
    outcomes = compute_outputs(engine, items).facet.argmax(axis=1) == expected
    return Metric.from_outcomes(f"Held-out IPIP-NEO items: right facet of {len(FACETS)}", outcomes.tolist())


def measure_pairs(engine: Engine, split: Split) -> list[Metric]:
    """Compare every two sentences of each held-out group, unless both are unrelated to its proposition."""
    related, unrelated = [], []
    for group in read_pair_groups(split):
        sentences = zip(compute_outputs(engine, group).proposition, group.values(), strict=True)
        for (first, first_relation), (second, second_relation) in combinations(sentences, 2):
            is_related, is_same = compute_pair_logits(first, second)
            if relation := first_relation * second_relation:
                related.append(bool(is_related > 0 and is_same * relation > 0))
            elif first_relation or second_relation:
                unrelated.append(bool(is_related > 0))
    return [
        Metric.from_outcomes("Sentence pairs: same or opposite found", related),
        Metric(
            "Sentence pairs: near neighbors matched", float(np.mean(unrelated)), len(unrelated), lower_is_better=True
        ),
    ]
