"""Fits the population's statistics to real people's IPIP-50 answers, excluding the held-out respondents."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from persona_engine.ipip50 import IPIP50
from persona_engine.persona import MAX_SCORE, TRAITS
from persona_engine.population.respondents import RespondentSampler, compute_centers, compute_latent_grid
from persona_engine.population.statistics import (
    Norms,
    PopulationStatistics,
    ResidualModel,
    ResponseStyles,
    compute_normal_quantiles,
)
from persona_engine.training.calibrate import get_keyed_answers
from persona_engine.training.datasets.public import PublicData

IPIP50_KEYS = np.array([item.key * np.eye(len(TRAITS), dtype=int)[item.trait_index] for item in IPIP50])

_SEED = 2023
_HELD_OUT_SHARE = 0.2
_ITERATION_COUNT = 8
_SIMULATED_RESPONDENT_COUNT = 60_000
_INITIAL_STYLES = ResponseStyles(acquiescence=0.0, extremity=0.3)


def split_respondents(public: PublicData) -> tuple[np.ndarray, np.ndarray]:
    """Return raw IPIP-50 answers in the standard order: the rows to fit on, and a seeded, held-out fifth."""
    keyed = get_keyed_answers(public.ipip50)
    answers = np.column_stack([3 + item.key * (keyed[item.id] - 3) for item in IPIP50]).round().astype(int)
    held_out = np.random.default_rng(_SEED).random(len(answers)) < _HELD_OUT_SHARE
    return answers[~held_out], answers[held_out]


def fit_population(public: PublicData, model_directory: Path) -> None:
    """Write population.json into `model_directory`."""
    fit_statistics(split_respondents(public)[0]).save_json(model_directory)


def fit_statistics(answers: np.ndarray) -> PopulationStatistics:
    """Response styles and rounding attenuate correlations, so each iteration simulates and corrects the shortfall."""
    norms = _fit_norms(_compute_scores(answers))
    real = np.corrcoef(answers.T)
    # A true score correlates with its scale's sum as the root of the scale's reliability.
    real_validities = np.sqrt(compute_scale_alphas(np.cov(answers.T), IPIP50_KEYS))
    correlations, validities, styles = real, real_validities, _INITIAL_STYLES
    for _ in range(_ITERATION_COUNT):
        fitted = _build_statistics(answers, norms, correlations, validities, styles)
        blocks = RespondentSampler(norms, fitted.styles, fitted.ipip50).draw_blocks(_SIMULATED_RESPONDENT_COUNT, _SEED)
        true_scores, simulated = map(np.vstack, zip(*blocks, strict=True))
        validities = (
            validities
            + real_validities
            - np.corrcoef(true_scores.T, _compute_scores(simulated).T).diagonal(len(TRAITS))
        )
        correlations = correlations + real - np.corrcoef(simulated.T)
        styles = replace(
            styles, extremity=styles.extremity * _compute_extremity_sd(answers) / _compute_extremity_sd(simulated)
        )
    return _build_statistics(answers, norms, correlations, validities, styles)


def compute_alpha(keyed_covariance: np.ndarray) -> float:
    """Return Cronbach's alpha, from the covariance matrix of a scale's keyed items."""
    items = len(keyed_covariance)
    return float(items / (items - 1) * (1 - np.trace(keyed_covariance) / keyed_covariance.sum()))


def compute_scale_alphas(covariance: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Return one alpha for each column of `keys`, which is items x scales."""
    return np.array([compute_alpha((covariance * np.outer(key, key))[np.ix_(key != 0, key != 0)]) for key in keys.T])


def _compute_scores(answers: np.ndarray) -> np.ndarray:
    return (answers - 3) @ IPIP50_KEYS + MAX_SCORE // 2


def _fit_norms(scores: np.ndarray) -> Norms:
    norms = Norms(np.array([np.bincount(trait, minlength=MAX_SCORE + 1) for trait in scores.T]), np.eye(len(TRAITS)))
    return replace(norms, correlations=np.corrcoef(norms.to_normal_scores(scores).T))


def _build_statistics(
    answers: np.ndarray, norms: Norms, correlations: np.ndarray, validities: np.ndarray, styles: ResponseStyles
) -> PopulationStatistics:
    sum_sds = np.sqrt(np.diag(IPIP50_KEYS.T @ correlations @ IPIP50_KEYS))
    trait_correlations = correlations @ IPIP50_KEYS / sum_sds * validities
    loadings = trait_correlations @ np.linalg.inv(norms.correlations)
    residuals = correlations - loadings @ trait_correlations.T
    # The mean residual correlation between items of different traits is attributed to acquiescence.
    acquiescence_variance = max(float(residuals[IPIP50_KEYS @ IPIP50_KEYS.T == 0].mean()), 0.0)
    styles = replace(styles, acquiescence=acquiescence_variance**0.5)

    cumulative_shares = np.array([(answers <= answer).mean(axis=0) for answer in range(1, 5)]).T
    cuts = compute_normal_quantiles(cumulative_shares.clip(1e-4, 1 - 1e-4))
    common = (cuts - cuts[:, 1:3].mean(axis=1, keepdims=True)).mean(axis=0)
    centers = compute_centers(answers.mean(axis=0), common, styles)
    thresholds = [
        np.quantile(compute_latent_grid(center, styles), at)
        for center, at in zip(centers, cumulative_shares, strict=True)
    ]
    return PopulationStatistics(
        norms, styles, ResidualModel(centers, np.array(thresholds), loadings, residuals - acquiescence_variance)
    )


def _compute_extremity_sd(answers: np.ndarray) -> float:
    """Return the SD of the respondents' shares of answers at either end of the scale."""
    return float((np.abs(answers - 3) == 2).mean(axis=1).std())
