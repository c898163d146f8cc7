"""Compares simulated samples with real respondents, on the IPIP-50 and on held-out items."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from persona_engine.engine import Engine
from persona_engine.ipip50 import IPIP50
from persona_engine.population.residual_model import build_residual_model
from persona_engine.population.respondents import RespondentSampler
from persona_engine.population.statistics import PopulationStatistics
from persona_engine.training.datasets.public import PublicData
from persona_engine.training.datasets.splits import Split, get_split
from persona_engine.training.evaluation.metrics import Metric
from persona_engine.training.population import IPIP50_KEYS, compute_scale_alphas, split_respondents

_RESPONDENT_COUNT = 5000
_SEED = 0
_MIN_SCALE_ITEMS = 3


class Comparison(NamedTuple):
    alpha_gaps: np.ndarray  # one a scale
    mean_gaps: np.ndarray  # one an item
    simulated_correlations: np.ndarray  # one a pair of items
    real_correlations: np.ndarray


def measure_population(engine: Engine, public: PublicData, split: Split) -> list[Metric]:
    ipip50 = compare_samples(engine, [item.text for item in IPIP50], IPIP50_KEYS, split_respondents(public)[1])
    surveys = []
    for survey in public.surveys:
        columns = [column for column, text in enumerate(survey.texts) if get_split(text) == split]
        texts = [survey.texts[column] for column in columns]
        surveys.append(compare_samples(engine, texts, survey.keys[columns], survey.answers[:, columns]))
    pooled = Comparison(*map(np.concatenate, zip(*surveys, strict=True)))
    return [
        *_build_metrics("Simulated IPIP-50", ipip50, (0.04, 0.15, 0.95)),
        *_build_metrics("Simulated held-out items", pooled),
    ]


def compare_samples(engine: Engine, texts: Sequence[str], keys: np.ndarray, real: np.ndarray) -> Comparison:
    """`keys` only score the answers. A scale is a trait's keyed items, if there are enough for an alpha."""
    statistics = PopulationStatistics.from_directory(engine.model_directory)
    residual_model = build_residual_model(engine.predict_items(texts), engine.predictor, statistics)
    blocks = RespondentSampler(statistics.norms, statistics.styles, residual_model).draw_blocks(
        _RESPONDENT_COUNT, _SEED
    )
    simulated = np.vstack([answers for _, answers in blocks])
    real = real[~np.isnan(real).any(axis=1)]
    scales = keys[:, np.abs(keys).sum(axis=0) >= _MIN_SCALE_ITEMS]
    pairs = np.triu_indices(len(texts), 1)
    return Comparison(
        compute_scale_alphas(np.cov(simulated.T), scales) - compute_scale_alphas(np.cov(real.T), scales),
        simulated.mean(axis=0) - real.mean(axis=0),
        np.corrcoef(simulated.T)[pairs],
        np.corrcoef(real.T)[pairs],
    )


def _build_metrics(title: str, comparison: Comparison, targets: Sequence[float | None] = (None,) * 3) -> list[Metric]:
    alphas, means = np.abs(comparison.alpha_gaps), np.abs(comparison.mean_gaps)
    r = np.corrcoef(comparison.simulated_correlations, comparison.real_correlations)[0, 1]
    gaps = [
        ("worst gap in alpha", alphas.max(), len(alphas), targets[0]),
        ("mean gap in alpha", alphas.mean(), len(alphas), None),
        ("mean gap in item means", means.mean(), len(means), targets[1]),
    ]
    return [
        *(Metric(f"{title}: {name}", float(gap), n, target, True, is_share=False) for name, gap, n, target in gaps),
        Metric(
            f"{title}: r of item correlations", float(r), len(comparison.real_correlations), targets[2], is_share=False
        ),
    ]
