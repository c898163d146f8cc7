"""Uses the metrics of benchmarks/questionnaires.py, with fewer respondents."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from persona_engine import PersonaError
from persona_engine.ipip50 import IPIP50
from persona_engine.persona import TRAITS
from persona_engine.questionnaires.filling import fill_in
from persona_engine.questionnaires.fitting import IPIP50_ERROR, fit
from persona_engine.questionnaires.questionnaire import Questionnaire

TEST_DIRECTORY = Path(__file__).parent
benchmark = SimpleNamespace(**runpy.run_path(str(TEST_DIRECTORY.parents[1] / "benchmarks" / "questionnaires.py")))
BOUNDARY_PERSONAS = [benchmark.create_persona(dict.fromkeys(TRAITS, score)) for score in (0, 20, 40)]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
def test_ipip50_file_round_trip_is_exact(engine, tmp_path, suffix):
    for persona in [*BOUNDARY_PERSONAS, *benchmark.sample_uniform_personas(5)]:
        fill_in(engine, persona, "ipip50").save(tmp_path / f"answers.{suffix}")
        result = fit(engine, tmp_path / f"answers.{suffix}", "Copy")
        assert result.persona.scores == persona.scores
        assert {trait.certainty for trait in result.traits.values()} == {"exact"}


@pytest.mark.parametrize("points", [2, 3, 4, 6, 7, 8, 9, 10, 11])
def test_round_trip_on_other_scales_reproduces_answers(engine, tmp_path, points):
    for persona in benchmark.sample_uniform_personas(3):
        completed = fill_in(engine, persona, "ipip50", points)
        completed.save(tmp_path / "answers.csv")
        result = fit(engine, tmp_path / "answers.csv", "Copy")
        assert fill_in(engine, result.persona, "ipip50", points).values == completed.values
        assert all(
            trait_fit.low <= score <= trait_fit.high
            for trait_fit, score in zip(result.traits.values(), persona.scores, strict=True)
        )


def test_unkeyed_items_recover_scores_within_3_points(engine):
    items = Questionnaire.from_source(TEST_DIRECTORY / "statements.txt")
    assert (len(items.items), {item.key for item in items.items}) == (100, {None})
    # Plain mappings, so that `fit` has no indication that a persona gave the answers.
    personas, texts = benchmark.sample_uniform_personas(20), [item.text for item in items.items]
    answers = [dict(zip(texts, fill_in(engine, persona, items).values, strict=True)) for persona in personas]
    fits = [fit(engine, persona_answers, "Copy", scale="1-5") for persona_answers in answers]
    error, coverage = benchmark.compute_accuracy(fits, np.array([persona.scores for persona in personas]))
    assert error < 3 and coverage >= 0.9


def test_held_out_items_recover_scores_within_3_points(engine, public):
    error, coverage = benchmark.measure_round_trip(
        engine, Questionnaire.from_source(public.list_survey_items("test")[:100]), 5, count=20
    )
    assert error < 3 and coverage >= 0.9


@pytest.mark.parametrize("points", [2, 5])
@pytest.mark.parametrize("types", [benchmark.recover_types_by_fit, benchmark.recover_types_by_key])
def test_all_16_types_are_recovered(engine, types, points):
    assert types(engine, Questionnaire.from_source(TEST_DIRECTORY / "either_or.csv"), points) == benchmark.TYPES


def test_either_or_items_round_trip_through_file(engine, tmp_path):
    completed = fill_in(engine, benchmark.sample_uniform_personas(1)[0], TEST_DIRECTORY / "either_or.csv", 4)
    completed.save(tmp_path / "answers.xlsx")
    assert Questionnaire.from_source(tmp_path / "answers.xlsx").items == completed.questionnaire.items
    assert fit(engine, tmp_path / "answers.xlsx", "Copy").traits == fit(engine, completed, "Copy").traits


def test_human_ipip50_answers_use_published_key(engine):
    values = np.random.default_rng(0).integers(1, 6, 50).tolist()
    expected = [0] * 5
    for item, value in zip(IPIP50, values, strict=True):
        expected[item.trait_index] += value - 1 if item.key > 0 else 5 - value
    result = fit(engine, {item.id: value for item, value in zip(IPIP50, values, strict=True)}, "Ada")
    assert list(result.persona.scores) == expected
    assert all(trait.high - trait.low >= 9 for trait in result.traits.values())


def test_trait_without_items_is_marked_not_covered(engine):
    answers = {item.text: 3 + 2 * item.key for item in IPIP50 if item.id in ("E1", "E2", "E3", "E4", "E5")}
    traits = fit(engine, answers, "Ada").traits
    assert traits.pop("extraversion").low > 20
    assert {trait.certainty for trait in traits.values()} == {"not covered"}
    assert traits["openness"].score == round(engine.predictor.calibration.trait_means[0])


def test_excluded_items_are_listed_in_notes(engine, write_file):
    rows = ["text,trait,key,answer", "I like order.,,,5", "What is the weather in Paris?,,,1", "I love parties.,E,-,5"]
    notes = "\n".join(fit(engine, write_file("answers.csv", "\n".join(rows)), "Ada", scale="1-5").notes)
    assert "about personality: 'What is the weather in Paris?'" in notes
    assert "against their keys: 'I love parties.'" in notes
    with pytest.raises(PersonaError, match="No answer is left"):
        fit(engine, {"What is the weather in Paris?": 1}, "Ada", scale="1-5")


def test_ipip50_error_matches_empirical_standard_error(public):
    answers = public.ipip50.answers[~np.isnan(public.ipip50.answers).any(axis=1)]
    for keys in public.ipip50.keys.T:
        keyed = (answers * keys)[:, keys != 0]
        total = keyed.sum(axis=1).var()
        alpha = 10 / 9 * (1 - keyed.var(axis=0).sum() / total)
        assert np.sqrt(total * (1 - alpha)) == pytest.approx(IPIP50_ERROR, abs=0.3)


def test_intervals_cover_human_scores(engine, public):
    for survey, points in zip(public.surveys, (7, 7, 6, 5), strict=True):
        error, coverage = benchmark.measure_held_out_accuracy(engine, survey, points, count=50)
        assert error < 5 and 0.85 <= coverage <= 0.98


def test_independent_scorer_preserves_rank_order(engine, public_directory):
    ranks = benchmark.compute_rank_correlations(engine, public_directory, benchmark.sample_uniform_personas(200))
    assert min(ranks["sums"]) >= 0.95
    # Half of these personas tie at its lowest percentile of agreeableness, which caps r at 0.93.
    assert min(ranks["percentiles"]) >= 0.9
