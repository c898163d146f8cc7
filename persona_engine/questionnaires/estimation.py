"""Estimates the five trait scores and their standard errors from answers to any items."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from persona_engine.emulator import Item
from persona_engine.model.calibration import Calibration
from persona_engine.persona import MAX_SCORE, TRAITS
from persona_engine.questionnaires.answers import Response
from persona_engine.questionnaires.posterior import Evidence, Posterior, infer_posterior
from persona_engine.scale_points import compute_item_thresholds

# Noise SDs, in steps of a five-point scale. The human values were tuned on real answers to the development items.
PERSONA_NOISE = 0.02
HUMAN_NOISE = 1.1
ACQUIESCENCE_SD = 0.25  # the SD of respondents' tendency to agree regardless of content
# In score points: the model error and individual variation that additional items do not reduce.
MIN_HUMAN_ERROR = 2.5
_PERSONA_BAYES_FACTOR = 1000
_MAX_OUTLIER_FRACTION = 0.02  # the fraction of a persona's answers that can have been edited


class Estimate(NamedTuple):
    scores: np.ndarray
    errors: np.ndarray  # standard errors
    is_covered: np.ndarray  # by trait: whether the answers are informative about it
    is_exact: bool  # true if the answers fit the persona noise model


def estimate_scores(
    items: Sequence[Item], responses: Sequence[Response], calibration: Calibration, expect_persona: bool
) -> Estimate:
    """Estimate scores with the human noise model, unless the evidence strongly favors the persona noise model."""
    evidence = _build_evidence(items, responses)
    human_posterior, persona_posterior = (
        _infer_human_posterior(evidence, calibration),
        _infer_persona_posterior(evidence),
    )
    latent_responses = evidence.weights @ persona_posterior.means
    is_outlier = np.maximum(evidence.low - latent_responses, latent_responses - evidence.high) > 5 * PERSONA_NOISE
    # `expect_persona` only lowers the threshold, because a human can have overwritten a persona's answers.
    min_bayes_factor = 0.1 if expect_persona else _PERSONA_BAYES_FACTOR
    is_exact = (
        is_outlier.mean() <= _MAX_OUTLIER_FRACTION
        and persona_posterior.log_evidence - human_posterior.log_evidence > np.log(min_bayes_factor)
    )
    if is_exact:
        scores, errors, prior_sds = (
            persona_posterior.means,
            persona_posterior.sds,
            np.full(len(TRAITS), MAX_SCORE / np.sqrt(12)),
        )
    else:
        scores, sds, prior_sds = human_posterior.means[:-1], human_posterior.sds[:-1], np.array(calibration.trait_sds)
        errors = np.sqrt(sds**2 + MIN_HUMAN_ERROR**2 * (1 - (sds / prior_sds) ** 2))
    return Estimate(scores.clip(0, MAX_SCORE), errors, errors < 0.85 * prior_sds, bool(is_exact))


def _build_evidence(items: Sequence[Item], responses: Sequence[Response]) -> Evidence:
    step_sizes = np.ptp([item.thresholds for item in items], axis=1) / 3
    intervals = [
        [-np.inf, *compute_item_thresholds(item, points), np.inf][value - 1 : value + 1]
        for item, (_, value, points) in zip(items, responses, strict=True)
    ]
    return Evidence(
        np.array([item.weights for item in items]) / step_sizes[:, None], *np.array(intervals).T / step_sizes
    )


def _infer_human_posterior(evidence: Evidence, calibration: Calibration) -> Posterior:
    """Use the population norms as the prior, with acquiescence as a sixth latent variable of weight 1 on every item."""
    weights = np.column_stack([evidence.weights, np.ones(len(evidence.weights))])
    means, sds = np.array([*calibration.trait_means, 0]), np.array([*calibration.trait_sds, ACQUIESCENCE_SD])
    return infer_posterior(evidence._replace(weights=weights), HUMAN_NOISE, means, sds)


def _infer_persona_posterior(evidence: Evidence) -> Posterior:
    """Use an approximately uniform prior over the valid score range."""
    ones = np.ones(len(TRAITS))
    range_constraints = Evidence(np.diag(ones), -0.5 * ones, (MAX_SCORE + 0.5) * ones)
    bounded = Evidence(*(np.concatenate(pair) for pair in zip(evidence, range_constraints, strict=True)))
    return infer_posterior(bounded, PERSONA_NOISE, MAX_SCORE / 2 * ones, MAX_SCORE * ones)
