"""The population statistics used in simulation. They are fitted to IPIP-50 answers only, independently of the model."""

import json
from dataclasses import astuple, dataclass
from functools import cached_property
from pathlib import Path
from statistics import NormalDist
from typing import Self

import numpy as np

from persona_engine.paths import SHIPPED_MODEL
from persona_engine.persona import MAX_SCORE
from persona_engine.population.norms import POPULATION_FILE

# The keys in population.json of ResidualModel's fields, in field order.
_RESIDUAL_MODEL_KEYS = ("centres", "thresholds", "loadings", "residuals")

compute_normal_quantiles = np.vectorize(NormalDist().inv_cdf)


@dataclass(frozen=True, eq=False)
class Norms:
    """The population's distribution of trait scores: empirical marginals and a Gaussian copula."""

    score_counts: np.ndarray  # traits x scores
    correlations: np.ndarray  # between the traits' normal scores

    def to_raw_scores(self, normals: np.ndarray) -> np.ndarray:
        """Return the scores (respondents x traits) at the same percentiles as the standard normal values `normals`."""
        return np.column_stack([np.searchsorted(*pair) for pair in zip(self._boundaries, normals.T, strict=True)])

    def to_normal_scores(self, scores: np.ndarray) -> np.ndarray:
        """Convert raw `scores` to standard normal values. The inverse of `to_raw_scores`."""
        return np.take_along_axis(self._midpoints.T, scores, axis=0)

    @cached_property
    def sds(self) -> np.ndarray:
        scores = np.arange(MAX_SCORE + 1)
        return np.sqrt(self._probabilities @ scores**2 - (self._probabilities @ scores) ** 2)

    @cached_property
    def _probabilities(self) -> np.ndarray:
        counts = self.score_counts + 0.5  # smoothing, since a persona can have an unobserved score
        return counts / counts.sum(axis=1, keepdims=True)

    @cached_property
    def _boundaries(self) -> np.ndarray:
        return compute_normal_quantiles(self._probabilities.cumsum(axis=1)[:, :-1])

    @cached_property
    def _midpoints(self) -> np.ndarray:
        return compute_normal_quantiles(self._probabilities.cumsum(axis=1) - self._probabilities / 2)


@dataclass(frozen=True, eq=False)
class ResponseStyles:
    """The variation between respondents in their use of a response scale."""

    acquiescence: float  # the SD of the tendency to agree regardless of content
    extremity: float  # the SD of the log factor that scales responses away from neutral


@dataclass(frozen=True, eq=False)
class ResidualModel:
    """A factor model of items' latent responses, each with SD 1. An answer increments at each threshold exceeded."""

    centers: np.ndarray  # by item: the mean latent response, where 0 is neutral
    thresholds: np.ndarray  # items x 4, for five points
    loadings: np.ndarray  # items x traits
    residuals: np.ndarray  # items x items: the covariance that traits and acquiescence do not explain


@dataclass(frozen=True, eq=False)
class PopulationStatistics:
    norms: Norms
    styles: ResponseStyles
    ipip50: ResidualModel

    @classmethod
    def from_directory(cls, directory: Path = SHIPPED_MODEL) -> Self:
        """Load population.json from the model `directory`, or the shipped file if `directory` has none."""
        file = directory / POPULATION_FILE
        values = json.loads((file if file.is_file() else SHIPPED_MODEL / POPULATION_FILE).read_bytes())
        return cls(
            Norms(np.array(values["score_counts"]), np.array(values["correlations"])),
            ResponseStyles(values["acquiescence"], values["extremity"]),
            ResidualModel(*(np.array(values[name]) for name in _RESIDUAL_MODEL_KEYS)),
        )

    def save_json(self, directory: Path) -> None:
        values = vars(self.styles) | {"score_counts": self.norms.score_counts, "correlations": self.norms.correlations}
        values |= dict(zip(_RESIDUAL_MODEL_KEYS, astuple(self.ipip50), strict=True))
        lines = [
            f' "{name}": {json.dumps(np.round(value, 3).tolist(), separators=(",", ":"))}'
            for name, value in values.items()
        ]
        (directory / POPULATION_FILE).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
