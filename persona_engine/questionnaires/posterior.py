"""Infers trait scores from ordinal answers, with an ordinal probit model and expectation propagation.

Unlike a Laplace approximation, this stays accurate as the noise approaches zero, which is the case for a persona.
"""

import math
from typing import NamedTuple

import numpy as np

_ITERATIONS = 40
_FINAL_NOISE_ITERATIONS = 15
_DAMPING = 0.5
_LAPSE_RATE = 1e-3  # the probability that an answer is independent of the item
_MAX_Z_SCORE = 30.0  # standard deviations

_erf = np.vectorize(math.erf, otypes=[float])


class Evidence(NamedTuple):
    """Interval observations: in each row, `weights @ scores` plus noise is between `low` and `high`."""

    weights: np.ndarray
    low: np.ndarray
    high: np.ndarray


class Posterior(NamedTuple):
    means: np.ndarray
    sds: np.ndarray
    log_evidence: float  # the log marginal likelihood of the answers, for model comparison


def infer_posterior(evidence: Evidence, noise: float, prior_means: np.ndarray, prior_sds: np.ndarray) -> Posterior:
    weights, low, high = evidence
    # Each answer's likelihood is approximated by a Gaussian site, which is updated against its cavity distribution.
    site_precisions, site_shifts = np.zeros((2, len(weights)))
    # The noise is annealed, so that an inaccurate early estimate does not classify valid answers as lapses.
    for current_noise in [
        *np.geomspace(max(noise, 1), noise, _ITERATIONS - _FINAL_NOISE_ITERATIONS),
        *[noise] * _FINAL_NOISE_ITERATIONS,
    ]:
        covariance = np.linalg.inv(np.diag(prior_sds**-2.0) + (weights.T * site_precisions) @ weights)
        means = covariance @ (prior_means / prior_sds**2 + weights.T @ site_shifts)
        marginal_variance = np.maximum((weights @ covariance * weights).sum(axis=1), 1e-12)
        marginal_mean = weights @ means
        cavity_variance = 1 / np.maximum(1 / marginal_variance - site_precisions, 1e-9)
        cavity_mean = cavity_variance * (marginal_mean / marginal_variance - site_shifts)

        total_sd = np.sqrt(cavity_variance + current_noise**2)
        z_bounds = ((np.array([low, high]) - cavity_mean) / total_sd).clip(-_MAX_Z_SCORE, _MAX_Z_SCORE)
        density = np.exp(-(z_bounds**2) / 2) / math.sqrt(2 * math.pi)
        likelihood = np.diff(_erf(z_bounds / math.sqrt(2)), axis=0)[0] / 2 + _LAPSE_RATE
        gradient = (density[0] - density[1]) / (likelihood * total_sd)
        curvature = (gradient**2 + np.diff(z_bounds * density, axis=0)[0] / (likelihood * total_sd**2)).clip(
            0, 0.999 / cavity_variance
        )
        variance_ratio = 1 - curvature * cavity_variance
        site_precisions += _DAMPING * (curvature / variance_ratio - site_precisions)
        site_shifts += _DAMPING * ((gradient + curvature * cavity_mean) / variance_ratio - site_shifts)

    site_terms = (
        np.log(likelihood**2 * cavity_variance / marginal_variance)
        + cavity_mean**2 / cavity_variance
        - marginal_mean**2 / marginal_variance
    )
    posterior_term = np.linalg.slogdet(covariance)[1] + means @ np.linalg.solve(covariance, means)
    prior_term = (np.log(prior_sds**2) + (prior_means / prior_sds) ** 2).sum()
    return Posterior(means, np.sqrt(np.diag(covariance)), (site_terms.sum() + posterior_term - prior_term) / 2)
