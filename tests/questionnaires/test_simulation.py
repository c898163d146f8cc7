import csv
import json
import tracemalloc

import numpy as np
import pytest

from persona_engine import Engine, Persona, PersonaError
from persona_engine.ipip50 import IPIP50
from persona_engine.questionnaires.simulation import simulate
from persona_engine.training.population import IPIP50_KEYS, compute_scale_alphas

MIRA = Persona(name="Mira", openness=20, conscientiousness=30, extraversion=35, agreeableness=15, neuroticism=20)
# Model-written, as are the other items here.
SOCIABLE = {
    "I look forward to crowded gatherings.": 1,
    "I chat with strangers in queues.": 1,
    "I am the loudest at the dinner table.": 1,
    "I get my energy from being with others.": 1,
    "I slip away from celebrations early.": -1,
    "I would choose a weekend alone.": -1,
    "I dread having to mingle.": -1,
    "I let others do the talking in meetings.": -1,
}


def sample_scores_and_answers(engine, questionnaire="ipip50", people=4000, **options):
    table = simulate(engine, questionnaire, people, seed=1, **options).to_array()
    return table[:, 1:6], table[:, 6:]


def read_rows(path, **options):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, **options))


def test_norms_load_from_model_directory(engine, tmp_path):
    statistics = json.loads((engine.model_directory / "population.json").read_text())
    statistics["score_counts"] = [counts[::-1] for counts in statistics["score_counts"]]
    (tmp_path / "population.json").write_text(json.dumps(statistics))
    scores, _ = sample_scores_and_answers(Engine(engine.predictor, engine.speller, tmp_path))
    assert 40 - scores.mean(axis=0) == pytest.approx(engine.predictor.calibration.trait_means, abs=0.4)


def test_true_scores_match_norms(engine):
    scores, _ = sample_scores_and_answers(engine)
    assert scores.mean(axis=0) == pytest.approx(engine.predictor.calibration.trait_means, abs=0.4)
    assert scores.std(axis=0) == pytest.approx(engine.predictor.calibration.trait_sds, abs=0.3)
    assert np.corrcoef(scores.T)[2, 3:] == pytest.approx([0.33, -0.26], abs=0.05)


def test_sum_scores_correlate_with_true_scores(engine):
    scores, answers = sample_scores_and_answers(engine)
    sums = (answers - 3) @ IPIP50_KEYS + 20
    assert sums.mean(axis=0) == pytest.approx(scores.mean(axis=0), abs=0.3)
    assert all(0.87 < correlation < 0.96 for correlation in np.corrcoef(sums.T, scores.T).diagonal(5))


def test_unseen_scale_has_realistic_alpha(engine):
    scores, answers = sample_scores_and_answers(engine, list(SOCIABLE))
    keys = np.array([list(SOCIABLE.values())]).T
    assert 0.75 < compute_scale_alphas(np.cov(answers.T), keys)[0] < 0.93
    assert np.corrcoef((answers @ keys)[:, 0], scores[:, 2])[0, 1] > 0.75


def test_similar_items_have_residual_correlation(engine):
    items = ["I love going to art galleries.", "I enjoy visiting art museums.", "I enjoy solving hard puzzles."]
    correlation = np.corrcoef(sample_scores_and_answers(engine, items, around=MIRA, spread=0)[1].T)
    assert correlation[0, 1] > max(0.4, correlation[0, 2] + 0.2)


@pytest.mark.parametrize(
    ("first", "second", "sign"),
    [
        ("I get stressed out easily.", "I get stressed out easily.", 1),
        ("I get stressed out easily.", "I don't get stressed out easily.", -1),
        ("I love going to art galleries.", "I love going to art galleries.", 1),
    ],
)
def test_repeated_item_correlates_imperfectly(engine, first, second, sign):
    assert 0.5 < sign * np.corrcoef(sample_scores_and_answers(engine, [first, second])[1].T)[0, 1] < 0.9


def test_response_styles_correlate_across_traits(engine):
    """With equal true scores, acquiescence and extremity correlate between the items of different traits."""
    _, answers = sample_scores_and_answers(engine, around=MIRA, spread=0)
    is_first_group = IPIP50_KEYS[:, :2].any(axis=1)
    for style, min_correlation in ((answers, 0.1), (np.abs(answers - 3), 0.5)):
        assert (
            np.corrcoef(style[:, is_first_group].mean(axis=1), style[:, ~is_first_group].mean(axis=1))[0, 1]
            > min_correlation
        )


def test_sample_is_centered_on_persona(engine):
    scores, answers = sample_scores_and_answers(engine, around=MIRA)
    assert scores.mean(axis=0) == pytest.approx(MIRA.scores, abs=0.6)
    assert scores.std(axis=0) == pytest.approx(np.array(engine.predictor.calibration.trait_sds) / 2, abs=0.6)
    assert ((answers - 3) @ IPIP50_KEYS + 20).mean(axis=0) == pytest.approx(MIRA.scores, abs=2.5)
    assert (sample_scores_and_answers(engine, people=5, around=MIRA, spread=0)[0] == MIRA.scores).all()


@pytest.mark.parametrize("points", range(2, 12))
def test_answers_cover_all_scale_points(engine, points):
    answers = sample_scores_and_answers(engine, people=300, points=points)[1]
    assert set(answers.ravel()) == set(range(1, points + 1))
    assert np.corrcoef(answers.ravel(), sample_scores_and_answers(engine, people=300)[1].ravel())[0, 1] > 0.8


def test_either_or_answers_increase_toward_second_pole(engine):
    scores, answers = sample_scores_and_answers(engine, ["Shy | Outgoing", "Tidy | Tidy"], points=2)
    assert np.corrcoef(answers[:, 0], scores[:, 2])[0, 1] > 0.3
    assert answers[:, 1].mean() == pytest.approx(1.5, abs=0.05)


def test_seeded_sample_is_prefix_of_larger_sample(engine):
    sample = simulate(engine, "ipip50", 10_000)
    assert (simulate(engine, "ipip50", 20_000, seed=sample.seed).to_array()[:10_000] == sample.to_array()).all()
    assert (simulate(engine, "ipip50", 10_000, seed=sample.seed + 1).to_array() != sample.to_array()).any()


@pytest.mark.parametrize(("name", "separator"), [("pilot.csv", ","), ("pilot.TSV", "\t")])
def test_write_creates_table_and_codebook(engine, tmp_path, name, separator):
    sample = simulate(engine, "ipip50", 10_000, seed=0, points=11)
    codebook = read_rows(sample.write(tmp_path / name), delimiter=separator)
    header, *_ = (tmp_path / name).read_text().splitlines()
    assert header.split(separator)[:2] == ["id", "true_openness"]
    assert header.split(separator)[6:] == [row["column"] for row in codebook] == [item.id for item in IPIP50]
    table = np.loadtxt(tmp_path / name, delimiter=separator, skiprows=1)
    assert (table == sample.to_array()).all()
    assert table[:, 0].tolist() == list(range(1, 10_001))
    # Answers are raw, so a reverse-keyed item correlates negatively with its trait.
    for column, row in enumerate(codebook, start=6):
        correlation = np.corrcoef(table[:, column], table[:, sample.columns.index(f"true_{row['trait']}")])[0, 1]
        assert row["reverse_keyed"] == ("TRUE" if correlation < 0 else "FALSE")


def test_codebook_uses_predicted_keys_for_unkeyed_questionnaire(engine, tmp_path):
    texts = ['I say "hello", loudly, to everyone.', "I dread having to mingle.", "=What is the capital of France?"]
    rows = read_rows(simulate(engine, texts, 1).write(tmp_path / "pilot.csv"))
    assert [row["text"] for row in rows] == [*texts[:2], f"'{texts[2]}"]
    assert [(row["reverse_keyed"], row["keyed_by"], row["doubtful"]) for row in rows] == [
        ("FALSE", "model", "FALSE"),
        ("TRUE", "model", "FALSE"),
        ("", "", "TRUE"),
    ]


def test_peak_memory_is_independent_of_sample_size(engine, tmp_path):
    def measure_peak_memory(people):
        sample = simulate(engine, "ipip50", people)
        tracemalloc.start()
        try:
            sample.write(tmp_path / "pilot.csv")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert measure_peak_memory(120_000) < 1.1 * measure_peak_memory(30_000)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(({"people": people}, "from 1 to") for people in (0, 2.5, 10**12)),
        ({"seed": -1}, "seed"),
        *(({"points": points}, "2 to 11") for points in (1, 12)),
        ({"around": "Mira"}, "not a Persona"),
        ({"spread": 1}, "Name one"),
        *(({"around": MIRA, "spread": spread}, "0 to 2") for spread in (-1, 5, float("nan"))),
    ],
)
def test_simulate_rejects_invalid_parameters(engine, options, message):
    with pytest.raises(PersonaError, match=message):
        simulate(engine, "ipip50", **{"people": 10} | options)
