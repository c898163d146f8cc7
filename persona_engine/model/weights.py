"""The stored form of trained weights. An encoder matrix is stored as its int8 change from the pretrained one."""

from collections.abc import Mapping

import numpy as np

type Weights = Mapping[str, np.ndarray]

_MAX_INT8 = 127


def pack_weights(trained: Weights, pretrained: Weights) -> dict[str, np.ndarray]:
    """Return the contents of the weights file. Both arguments are keyed by parameter name."""
    stored = {}
    for name, weight in trained.items():
        if weight.ndim == 2 and name in pretrained:
            layer, change = name.removesuffix(".weight"), weight - pretrained[name]
            scales = stored[f"{layer}.scales"] = compute_row_scales(change)
            stored[f"{layer}.change"] = quantize_rows(change, scales)
        else:
            stored[name] = weight.astype(np.float16)
    return stored


def unpack_weight(stored: Weights, name: str, pretrained: np.ndarray) -> np.ndarray:
    """Return the trained float32 value of the parameter `name`. The sum is in float64, so that all CPUs agree."""
    if name in stored:
        return stored[name].astype(np.float32)
    layer, _, parameter = name.rpartition(".")
    if parameter == "weight" and f"{layer}.change" in stored:
        change = stored[f"{layer}.change"].astype(np.float64) * stored[f"{layer}.scales"]
        return (pretrained + change).astype(np.float32)
    return pretrained


def compute_row_scales(matrix: np.ndarray) -> np.ndarray:
    return np.abs(matrix).max(axis=1, keepdims=True).clip(min=1e-20) / _MAX_INT8


def quantize_rows(matrix: np.ndarray, scales: np.ndarray) -> np.ndarray:
    return (matrix / scales).round().astype(np.int8)
