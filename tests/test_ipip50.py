"""All 41^5 personas score back exactly: each answer depends on one trait, and each of its 41 scores comes back."""

import numpy as np
import pytest

from persona_engine import Persona
from persona_engine.ipip50 import IPIP50, TWINS
from persona_engine.persona import TRAITS

TEXTS = [item.text for item in IPIP50]


def build_persona(scores):
    return Persona(name="P", **dict(zip(TRAITS, map(int, scores), strict=True)))


def compute_scores(answers):
    totals = [0] * 5
    for item, answer in zip(IPIP50, answers, strict=True):
        totals[item.trait_index] += answer - 1 if item.key > 0 else 5 - answer
    return totals


def test_item_weights_only_its_own_trait(engine):
    for item, prediction in zip(IPIP50, engine.predict_items(TEXTS), strict=True):
        assert np.flatnonzero(prediction.item.weights).tolist() == [item.trait_index]


@pytest.mark.parametrize("trait_index", range(5))
def test_every_score_round_trips_through_ask(engine, trait_index):
    for value, scores in enumerate(np.random.default_rng(trait_index).integers(0, 41, (41, 5))):
        scores[trait_index] = value
        assert compute_scores([engine.ask(build_persona(scores), text).value for text in TEXTS]) == scores.tolist()


def test_random_personas_round_trip_through_answer_all(engine):
    scores = np.random.default_rng(0).integers(0, 41, (500, 5))
    answers = engine.answer_all(map(build_persona, scores), TEXTS)
    assert [compute_scores(row) for row in answers] == scores.tolist()


@pytest.mark.parametrize("ids", TWINS)
def test_twins_differ_at_four_scores_only(engine, ids):
    twins = [item for item in IPIP50 if item.id in ids]
    answers = engine.answer_all([build_persona([value] * 5) for value in range(41)], [item.text for item in twins])
    keyed_answers = (answers - 3) * [item.key for item in twins]
    assert np.abs(keyed_answers[:, 0] - keyed_answers[:, 1]).sum() == 4
