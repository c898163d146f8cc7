"""Prints the figures in docs/questionnaires.md: python benchmarks/questionnaires.py [PUBLIC_DATA_DIRECTORY]"""

import sys
import time
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from persona_engine import Engine, Persona
from persona_engine.four_letter import AXES, nearest_type, traits_of
from persona_engine.persona import MAX_SCORE, TRAITS
from persona_engine.questionnaires.answers import Answers, Response
from persona_engine.questionnaires.filling import fill_in
from persona_engine.questionnaires.fitting import Fit, fit
from persona_engine.questionnaires.questionnaire import Questionnaire
from persona_engine.training.datasets.public import PublicData
from persona_engine.training.datasets.splits import get_split
from persona_engine.training.datasets.surveys import Survey

ITEMS_DIRECTORY = Path(__file__).parents[1] / "tests" / "questionnaires"
TYPES = ["".join(letters) for letters in product("EI", "NS", "FT", "JP")]
RESPONDENT_COUNT = 200


def create_persona(scores: dict[str, int]) -> Persona:
    return Persona(name="Someone", **scores)  # type: ignore[arg-type]


def sample_uniform_personas(count: int) -> list[Persona]:
    rows = np.random.default_rng(0).integers(0, MAX_SCORE + 1, (count, len(TRAITS))).tolist()
    return [create_persona(dict(zip(TRAITS, row, strict=True))) for row in rows]


def compute_accuracy(fits: Sequence[Fit], true_scores: np.ndarray) -> tuple[float, float]:
    """The mean absolute error, and the share of true scores inside the stated 90% range."""
    score, low, high = np.array([[each[:3] for each in result.traits.values()] for result in fits]).transpose(2, 0, 1)
    return np.abs(score - true_scores).mean(), ((low <= true_scores.round()) & (true_scores.round() <= high)).mean()


def measure_round_trip(
    engine: Engine, items: Questionnaire, points: int, count: int = RESPONDENT_COUNT
) -> tuple[float, float]:
    personas = sample_uniform_personas(count)
    fits = [fit(engine, fill_in(engine, persona, items, points), "Copy") for persona in personas]
    return compute_accuracy(fits, np.array([persona.scores for persona in personas]))


def recover_types_by_fit(engine: Engine, items: Questionnaire, points: int) -> list[str]:
    filled = [fill_in(engine, create_persona(traits_of(letters)), items, points) for letters in TYPES]
    return [nearest_type(fit(engine, each, "Copy").persona) for each in filled]


def recover_types_by_key(engine: Engine, items: Questionnaire, points: int) -> list[str]:
    """Without fitting: each letter is chosen by comparing its trait's keyed score with the scale's midpoint."""
    scored = [fill_in(engine, create_persona(traits_of(letters)), items, points).scores for letters in TYPES]
    return [
        "".join(axis.high_letter if scores[axis.trait] > MAX_SCORE / 2 else axis.low_letter for axis in AXES)
        for scores in scored
    ]


def measure_respondent_accuracy(
    engine: Engine,
    survey: Survey,
    columns: Sequence[int],
    points: int,
    true_scores: np.ndarray,
    count: int = RESPONDENT_COUNT,
) -> tuple[float, float]:
    """Use the last `count` respondents, since the noise parameter was tuned on the first ones."""
    items = Questionnaire.from_source([survey.texts[column] for column in columns]).items
    values = 1 + (survey.answers[-count:, columns] - 1) / 4 * (points - 1)
    respondents = [
        tuple(Response(item, round(value), points) for item, value in zip(items, row, strict=True) if value > 0)
        for row in values
    ]
    return compute_accuracy(
        [fit(engine, Answers(responses), "Someone") for responses in respondents], true_scores[-count:]
    )


def measure_held_out_accuracy(
    engine: Engine, survey: Survey, points: int, count: int = RESPONDENT_COUNT
) -> tuple[float, float]:
    """Compare with scores on the survey's other keyed items, equated to the IPIP-50's means and SDs."""
    is_held_out = np.array([get_split(text) == "test" for text in survey.texts])
    sums = np.nan_to_num(survey.answers - np.nanmean(survey.answers, axis=0)) @ (survey.keys * ~is_held_out[:, None])
    norms = engine.predictor.calibration
    true_scores = (norms.trait_means + sums / sums.std(axis=0) * norms.trait_sds).clip(0, MAX_SCORE)
    return measure_respondent_accuracy(engine, survey, np.flatnonzero(is_held_out).tolist(), points, true_scores, count)


def sample_normal_personas(engine: Engine, count: int) -> list[Persona]:
    norms = engine.predictor.calibration
    rows = np.random.default_rng(0).normal(norms.trait_means, norms.trait_sds, (count, len(TRAITS)))
    rounded_rows = rows.round().clip(0, MAX_SCORE).astype(int).tolist()
    return [create_persona(dict(zip(TRAITS, row, strict=True))) for row in rounded_rows]


def compute_rank_correlations(engine: Engine, directory: Path, personas: list[Persona]) -> dict[str, list[float]]:
    """Spearman's r with five-factor-e, which has the IPIP-NEO-120's keys and norms but not its wording.

    Its percentiles tie everyone below a T-score of 32, so the raw sums that they derive from are ranked too.
    """
    from ipipneo import IpipNeo
    from ipipneo.reverse import ReverseScored120
    from ipipneo.utility import organize_list_json

    items = Questionnaire.from_source(directory / "items_ipip_neo120.csv")
    scorer, percentiles, sums = IpipNeo(question=120), [], []
    for persona in personas:
        values = fill_in(engine, persona, items).values
        answers = [{"id_question": int(item.id), "id_select": v} for item, v in zip(items.items, values, strict=True)]
        result = scorer.compute(sex="N", age=30, answers={"answers": answers})
        domain_results = {name: each[name] for each in result["person"]["result"]["personalities"] for name in each}
        percentiles.append([domain_results[trait][trait[0].upper()] for trait in TRAITS])
        domains = scorer.domain(scorer.score(organize_list_json(ReverseScored120({"answers": answers}))))
        sums.append([domains[trait[0].upper()] for trait in TRAITS])
    trait_scores = np.array([persona.scores for persona in personas]).T
    return {
        name: [
            np.corrcoef(_compute_ranks(external_scores), _compute_ranks(persona_scores))[0, 1]
            for external_scores, persona_scores in zip(np.transpose(scored), trait_scores, strict=True)
        ]
        for name, scored in (("sums", sums), ("percentiles", percentiles))
    }


def _compute_ranks(values: np.ndarray) -> np.ndarray:
    return np.searchsorted(np.sort(values), values, "left") + np.searchsorted(np.sort(values), values, "right")


def _measure_cpu_times(engine: Engine, texts: list[str]) -> Iterator[tuple[str, float]]:
    with TemporaryDirectory() as directory:
        timestamps = [time.process_time()]
        Questionnaire.from_source(texts).predict_items(engine)
        timestamps.append(time.process_time())
        fill_in(engine, sample_uniform_personas(1)[0], texts).save(Path(directory, "answers.csv"))
        timestamps.append(time.process_time())
        fit(engine, Path(directory, "answers.csv"), "Copy")
        timestamps.append(time.process_time())
    return zip(("item prediction", "the rest of answer", "the rest of fit"), np.diff(timestamps), strict=True)


def _print_accuracy(name: str, figures: tuple[float, float]) -> None:
    print(f"{name}: mean error {figures[0]:.2f}, in range {figures[1]:.0%}", flush=True)


def main() -> None:
    engine = Engine.load()
    for points in (2, 5, 7):
        _print_accuracy(
            f"Personas, IPIP-50, {points} points",
            measure_round_trip(engine, Questionnaire.from_source("ipip50"), points),
        )
    _print_accuracy(
        "Personas, 100 model-written items",
        measure_round_trip(engine, Questionnaire.from_source(ITEMS_DIRECTORY / "statements.txt"), 5),
    )
    for points, method in product((2, 5), (recover_types_by_fit, recover_types_by_key)):
        recovered_types = method(engine, Questionnaire.from_source(ITEMS_DIRECTORY / "either_or.csv"), points)
        print(f"{method.__name__}, {points} points: {sum(map(str.__eq__, recovered_types, TYPES, strict=True))} of 16")
    if len(sys.argv) < 2:
        return
    public = PublicData(Path(sys.argv[1]))
    _print_accuracy(
        "Personas, 100 held-out items",
        measure_round_trip(engine, Questionnaire.from_source(public.list_survey_items("test")[:100]), 5),
    )
    scores = np.nan_to_num(public.ipip50.answers - 3) @ public.ipip50.keys + MAX_SCORE / 2
    first_four = [column for column in range(50) if column % 10 < 4]
    _print_accuracy(
        "People, 20 of the IPIP-50", measure_respondent_accuracy(engine, public.ipip50, first_four, 5, scores)
    )
    for survey, points in zip(public.surveys, (7, 7, 6, 5), strict=True):
        held_out_count = sum(get_split(text) == "test" for text in survey.texts)
        _print_accuracy(
            f"People, {held_out_count} held-out items of {survey.name}",
            measure_held_out_accuracy(engine, survey, points),
        )
    for distribution, personas in (
        ("uniform", sample_uniform_personas(RESPONDENT_COUNT)),
        ("lifelike", sample_normal_personas(engine, RESPONDENT_COUNT)),
    ):
        for name, correlations in compute_rank_correlations(engine, Path(sys.argv[1]), personas).items():
            print(
                f"five-factor-e's {name}, {distribution} personas, Spearman on OCEAN:",
                *(f"{r:.3f}" for r in correlations),
            )
    texts = [row["text"] for row in public.read_items("ipip_pool3320")][:1000]
    for step, seconds in _measure_cpu_times(Engine.load(), texts):
        print(f"1,000 items, {step}: {seconds:.2f} s of CPU")


if __name__ == "__main__":
    main()
