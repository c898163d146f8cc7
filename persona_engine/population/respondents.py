"""Samples respondents: their true scores, their response styles and their answers."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from persona_engine.persona import MAX_SCORE, TRAITS, Persona
from persona_engine.population.statistics import Norms, ResidualModel, ResponseStyles, compute_normal_quantiles
from persona_engine.scale_points import DEFAULT_POINTS, compute_boundaries

_CELLS_PER_BLOCK = 2**19
_STYLE_COUNT = 2
_MIN_EIGENVALUE = 1e-3
_NORMAL_GRID = compute_normal_quantiles((np.arange(500) + 0.5) / 500)


@dataclass(frozen=True, eq=False)
class RespondentSampler:
    norms: Norms
    styles: ResponseStyles
    items: ResidualModel
    is_statement: np.ndarray | bool = True  # by item: acquiescence does not apply to either-or items
    points: int = DEFAULT_POINTS
    around: Persona | None = None
    spread: float = 1.0  # the SDs around that persona, as a multiple of the population's

    def draw_blocks(self, respondent_count: int, seed: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield blocks of (true scores, raw answers). For one `seed`, a smaller sample is a prefix of a larger one."""
        generator = np.random.default_rng(seed)
        trait_root, residual_root = (
            _compute_matrix_root(self.norms.correlations),
            _compute_matrix_root(self.items.residuals),
        )
        thresholds = _interpolate_thresholds(self.items.thresholds, self.points)
        width = len(TRAITS) + _STYLE_COUNT + len(self.items.centers)
        block_size = max(_CELLS_PER_BLOCK // width, 1)
        for start in range(0, respondent_count, block_size):
            normals = generator.standard_normal((min(block_size, respondent_count - start), width))
            traits, acquiescence, extremity, noise = np.split(
                normals, len(TRAITS) + np.arange(_STYLE_COUNT + 1), axis=1
            )
            scores = self._compute_scores(traits @ trait_root)
            latent_responses = self.items.centers + self.norms.to_normal_scores(scores) @ self.items.loadings.T
            latent_responses += noise @ residual_root + self.styles.acquiescence * acquiescence * self.is_statement
            latent_responses *= np.exp(self.styles.extremity * extremity)
            answers = np.ones(latent_responses.shape, dtype=np.int8)
            for threshold in thresholds:
                answers += latent_responses > threshold
            yield scores, answers

    def _compute_scores(self, normals: np.ndarray) -> np.ndarray:
        if self.around is None:
            return self.norms.to_raw_scores(normals)
        return np.rint(self.around.scores + self.spread * self.norms.sds * normals).clip(0, MAX_SCORE).astype(int)


def compute_latent_grid(center: float, styles: ResponseStyles) -> np.ndarray:
    """Return equally probable latent responses to an item with mean `center`, for computing answer frequencies."""
    return np.outer(np.exp(styles.extremity * _NORMAL_GRID[10::20]), center + _NORMAL_GRID).ravel()


def compute_centers(means: np.ndarray, thresholds: np.ndarray, styles: ResponseStyles) -> np.ndarray:
    """Return the mean latent responses that produce the mean answers `means`."""
    centers = np.linspace(-3, 3, 61)
    expected_means = [1 + np.searchsorted(thresholds, compute_latent_grid(center, styles)).mean() for center in centers]
    return np.interp(means, expected_means, centers)


def _interpolate_thresholds(thresholds: np.ndarray, points: int) -> np.ndarray:
    """Convert five-point `thresholds` to an array of thresholds x items for a scale with `points` points.

    Five-point thresholds are at positions 1.5 to 4.5, so finer scales need extrapolation.
    """
    outer_edges = 2 * thresholds[:, [0, -1]] - thresholds[:, [1, -2]]
    edges = np.column_stack([outer_edges[:, 0], thresholds, outer_edges[:, 1]])
    return np.array([np.interp(compute_boundaries(points), np.arange(0.5, 6), item) for item in edges]).T


def _compute_matrix_root(covariance: np.ndarray) -> np.ndarray:
    """Return the symmetric square root of `covariance`, which is independent of the eigenvectors' arbitrary signs."""
    eigenvalues, eigenvectors = np.linalg.eigh(covariance)
    return eigenvectors * np.sqrt(eigenvalues.clip(_MIN_EIGENVALUE)) @ eigenvectors.T
