"""Builds the population's response model for a questionnaire from the model's item predictions."""

from collections.abc import Sequence

import numpy as np

from persona_engine.answer import NEUTRAL
from persona_engine.emulator import Item
from persona_engine.ipip50 import IPIP50
from persona_engine.model.predictor import ItemPrediction, ItemPredictor
from persona_engine.population.respondents import compute_centers
from persona_engine.population.statistics import PopulationStatistics, ResidualModel

# Tuned on the development items, with predictions from a model that was not trained on them.
_MEAN_SCALE = 1.05
_MEAN_SHIFT = 0.05  # respondents agree slightly more than they disagree, whereas predictions are symmetric
_BASE_LOADING = 0.72  # the loading of an item whose slope vector has norm 1
_LOADING_POWER = 0.5  # compresses the slopes' norms, which vary more in predictions than in real items
_MAX_LOADING = 0.8
_SYNONYM_CORRELATION = 0.85  # the residual correlation of two synonymous items
_SIMILARITY_DECAY = 2.5
_SHARED_RESIDUAL_WEIGHT = 0.4  # the weight of an IPIP-50 item's residual in a rewording or a repetition of it


def build_residual_model(
    predictions: Sequence[ItemPrediction], predictor: ItemPredictor, statistics: PopulationStatistics
) -> ResidualModel:
    """Use empirical parameters for IPIP-50 items and their rewordings, and `predictions` for all other items."""
    ipip50, norms = statistics.ipip50, statistics.norms
    items = [prediction.item for prediction in predictions]
    ipip50_matches = _match_ipip50_items(items, predictor)
    is_matched = ipip50_matches.any(axis=1)

    weights = np.array([item.weights for item in items])
    means = weights @ predictor.calibration.trait_means - [item.thresholds.mean() for item in items]
    mean_thresholds = ipip50.thresholds.mean(axis=0)
    centers = compute_centers(NEUTRAL + _MEAN_SHIFT + _MEAN_SCALE * means, mean_thresholds, statistics.styles)
    loadings = _compute_loadings(weights * predictor.calibration.trait_sds, norms.correlations)
    thresholds = np.tile(mean_thresholds, (len(items), 1))

    centers[is_matched] = ipip50_matches[is_matched] @ ipip50.centers
    loadings[is_matched] = ipip50_matches[is_matched] @ ipip50.loadings
    thresholds[is_matched] = np.sort(ipip50_matches[is_matched] @ ipip50.thresholds)

    residual_weights = (
        ipip50_matches * np.where(_are_verbatim(predictions, ipip50_matches), 1, _SHARED_RESIDUAL_WEIGHT)[:, None]
    )
    shared_covariance = residual_weights @ ipip50.residuals @ residual_weights.T
    explained_variances = (
        _compute_variances(loadings, norms.correlations)
        + statistics.styles.acquiescence**2
        + np.diag(shared_covariance)
    )
    unique_sds = np.sqrt((1 - explained_variances).clip(0))
    return ResidualModel(
        centers,
        thresholds,
        loadings,
        shared_covariance + np.outer(unique_sds, unique_sds) * _compute_residual_correlations(predictions, loadings),
    )


def _match_ipip50_items(items: Sequence[Item], predictor: ItemPredictor) -> np.ndarray:
    """Return a matrix of items x IPIP-50 items: 1 for an equivalent item, -1 for an opposite one, otherwise 0."""

    def get_parameters(item: Item) -> tuple[float, ...]:
        return (*item.weights, *item.thresholds)

    rows = {
        get_parameters(predictor.get_calibrated_item(ipip50_item, polarity)): polarity * row
        for ipip50_item, row in zip(IPIP50, np.eye(len(IPIP50)), strict=True)
        for polarity in (1, -1)
    }
    return np.array([rows.get(get_parameters(item), np.zeros(len(IPIP50))) for item in items])


def _are_verbatim(predictions: Sequence[ItemPrediction], ipip50_matches: np.ndarray) -> np.ndarray:
    """Mark the first verbatim occurrence of each IPIP-50 item. Answers to a repetition are not exact copies."""
    verbatim = (ipip50_matches != 0) & np.array([[prediction.embedding is None] for prediction in predictions])
    return (verbatim & (verbatim.cumsum(axis=0) == 1)).any(axis=1)


def _compute_loadings(slopes: np.ndarray, correlations: np.ndarray) -> np.ndarray:
    magnitudes = np.sqrt(_compute_variances(slopes, correlations))
    return (
        _normalize_rows(slopes, magnitudes)
        * np.minimum(_BASE_LOADING * magnitudes**_LOADING_POWER, _MAX_LOADING)[:, None]
    )


def _compute_residual_correlations(predictions: Sequence[ItemPrediction], loadings: np.ndarray) -> np.ndarray:
    """Return residual correlations: positive for near-synonymous items, and negative for near-opposite items."""
    embedded_indices = [index for index, prediction in enumerate(predictions) if prediction.embedding is not None]
    residual_correlations = np.eye(len(predictions))
    if embedded_indices:
        embeddings = np.array([predictions[index].embedding for index in embedded_indices], dtype=float)
        directions = _normalize_rows(loadings, np.linalg.norm(loadings, axis=1))[embedded_indices]
        similarities = np.exp(_SIMILARITY_DECAY * (embeddings @ embeddings.T - 1))
        residual_correlations[np.ix_(embedded_indices, embedded_indices)] = (
            _SYNONYM_CORRELATION * similarities * (directions @ directions.T)
        )
        np.fill_diagonal(residual_correlations, 1)
    return residual_correlations


def _compute_variances(loadings: np.ndarray, correlations: np.ndarray) -> np.ndarray:
    return (loadings @ correlations * loadings).sum(axis=1)


def _normalize_rows(vectors: np.ndarray, magnitudes: np.ndarray) -> np.ndarray:
    # An either-or item with two identical options has a zero slope vector.
    return vectors / np.maximum(magnitudes, 1e-9)[:, None]
