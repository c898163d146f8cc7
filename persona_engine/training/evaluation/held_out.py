"""Measures held-out items of other questionnaires against their keys and against real respondents' answers."""

from collections import defaultdict

import numpy as np

from persona_engine.emulator import answer_items
from persona_engine.engine import Engine
from persona_engine.language.normalization import normalize_text
from persona_engine.language.statement import negate_question
from persona_engine.persona import MAX_SCORE, TRAITS
from persona_engine.training.datasets.public import PublicData
from persona_engine.training.datasets.splits import Split
from persona_engine.training.datasets.surveys import fit_regression
from persona_engine.training.evaluation.metrics import Metric, draw_random_scores


def measure_keys(engine: Engine, public: PublicData, split: Split) -> list[Metric]:
    """An item that two surveys key differently counts once for each key.

    A key is undisputed if, in a survey that has it, the largest slope of the real answers has its trait and sign.
    """
    texts = {normalize_text(text): text for text in public.list_survey_items(split)}
    held_out = public.get_normalized_items("test")
    real_slopes = {
        (texts[text], int(np.abs(keys).argmax()), int(keys.sum())): fit_regression(
            *survey.get_answers_and_scores(column, held_out)
        )[1:]
        for survey in reversed(public.surveys)  # of the surveys that share a key, the first one counts
        for column, (text, keys) in enumerate(zip(survey.normalized_texts, survey.keys, strict=True))
        if text in texts and keys.any()
    }
    is_undisputed = np.array(
        [slopes[trait] * key == np.abs(slopes).max() for (_, trait, key), slopes in real_slopes.items()]
    )
    items = [prediction.item for prediction in engine.predict_items(text for text, _, _ in real_slopes)]
    traits, keys = np.array([trait for _, trait, _ in real_slopes]), np.array([key for _, _, key in real_slopes])
    has_direction = np.array([item.weights[trait] for item, trait in zip(items, traits, strict=True)]) * keys > 0
    has_trait = has_direction & (np.array([TRAITS.index(item.trait) for item in items]) == traits)

    scores = draw_random_scores()
    keyed_answers = answer_items(scores, items) * keys
    correlations = [
        np.corrcoef(keyed_answers[:, traits == trait].sum(axis=1), scores[:, trait])[0, 1]
        for trait in range(len(TRAITS))
    ]
    return [
        Metric.from_outcomes("Undisputed keys: right direction", has_direction[is_undisputed].tolist(), minimum=0.99),
        Metric.from_outcomes("Undisputed keys: right trait as well", has_trait[is_undisputed].tolist(), minimum=0.95),
        Metric.from_outcomes("All keys: right direction", has_direction.tolist()),
        Metric.from_outcomes("All keys: right trait as well", has_trait.tolist()),
        Metric("Held-out items: mean r of scores", float(np.mean(correlations)), len(items), 0.95, is_share=False),
    ]


def measure_real_answers(engine: Engine, public: PublicData, split: Split) -> list[Metric]:
    """Respondents' scores come from their items that are not held out, equated to the IPIP-50's means and SDs."""
    measured_items, held_out = public.get_normalized_items(split), public.get_normalized_items("test")
    norms = engine.predictor.calibration
    item_errors = defaultdict(list)
    for survey in public.surveys:
        columns = [column for column, text in enumerate(survey.normalized_texts) if text in measured_items]
        for column, prediction in zip(
            columns, engine.predict_items(survey.texts[each] for each in columns), strict=True
        ):
            answers, z_scores = survey.get_answers_and_scores(column, held_out)
            scores = np.rint(z_scores * norms.trait_sds + norms.trait_means).clip(0, MAX_SCORE)
            mean, *slopes = fit_regression(answers, z_scores)
            estimates = {
                "the model": answer_items(scores, [prediction.item])[:, 0],
                "always neutral": 3,
                "a fitted regression": (mean + z_scores @ slopes).clip(1, 5),
            }
            for name, estimate in estimates.items():
                item_errors[name].append(np.abs(answers - estimate).mean())
    errors = {name: float(np.mean(values)) for name, values in item_errors.items()}
    gap = errors["always neutral"] - errors["a fitted regression"]
    count = len(item_errors["the model"])
    return [
        Metric("Real answers: gap closed", (errors["always neutral"] - errors["the model"]) / gap, count, 0.77),
        *(
            Metric(f"Real answers: error of {name}", error, count, lower_is_better=True, is_share=False)
            for name, error in errors.items()
        ),
    ]


def measure_contradictions(engine: Engine, public: PublicData, split: Split) -> Metric:
    """Return how often a persona takes the same side on a held-out item and on its negation."""
    pairs = [(text, negation) for text in public.list_survey_items(split) if (negation := negate_question(text))]
    stated, negated = (
        answer_items(draw_random_scores(), [prediction.item for prediction in engine.predict_items(texts)]) - 3
        for texts in zip(*pairs, strict=True)
    )
    return Metric(
        "Held-out items: same side as their negation", (stated * negated > 0).mean(), len(pairs), lower_is_better=True
    )
