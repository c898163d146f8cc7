"""Corrects the network's regression toward real answers to similar items, by kernel ridge regression."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save

# Chosen on the development split.
_SHRINKAGE = np.array([0.75, 0.875])  # the factors on the network's centered mean and on its slopes
_KERNEL_GAMMA = 3.0
_RIDGE = 0.5


@dataclass(frozen=True)
class KernelRidgeCorrector:
    """A regression is a row: an item's mean answer, then its slope on each trait."""

    center: np.ndarray
    directions: np.ndarray  # centered unit embeddings of the items that have real answers
    coefficients: np.ndarray
    shrinkage: np.ndarray

    @classmethod
    def fit_residuals(cls, embeddings: np.ndarray, predicted: np.ndarray, observed: np.ndarray) -> Self:
        center = embeddings.mean(axis=0)
        directions = _normalize_rows(embeddings - center)
        kernel = _compute_kernel(directions, directions) + _RIDGE * np.eye(len(directions))
        residuals = observed - _apply_shrinkage(predicted, _SHRINKAGE)
        return cls(center, directions, np.linalg.solve(kernel, residuals), _SHRINKAGE)

    @classmethod
    def from_file(cls, path: Path) -> Self:
        return cls(**{name: array.astype(np.float32) for name, array in load_file(path).items()})

    def write_file(self, path: Path) -> None:
        path.write_bytes(save({name: np.ascontiguousarray(array, np.float16) for name, array in asdict(self).items()}))

    def compute_directions(self, embeddings: np.ndarray) -> np.ndarray:
        return _normalize_rows(embeddings - self.center)

    def correct_regressions(self, directions: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        corrections = np.einsum("ij,jk->ik", _compute_kernel(directions, self.directions), self.coefficients)
        return _apply_shrinkage(predicted, self.shrinkage) + corrections


def _apply_shrinkage(regressions: np.ndarray, shrinkage: np.ndarray) -> np.ndarray:
    return np.column_stack([3 + shrinkage[0] * (regressions[:, 0] - 3), shrinkage[1] * regressions[:, 1:]])


def _normalize_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _compute_kernel(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    # Not `@`: the BLAS threads would keep spinning afterwards, and take the cores from the encoder.
    return np.exp(_KERNEL_GAMMA * (np.einsum("id,jd->ij", first.astype(second.dtype), second).astype(float) - 1))
