"""The answers that the baselines learn: the calibrated IPIP-50, which needs no encoder."""

from collections.abc import Mapping, Sequence

import numpy as np

from persona_engine.answer import NEUTRAL
from persona_engine.ipip50 import IPIP50

Steps = Mapping[str, Sequence[int]]  # as in `Calibration.steps`


def compute_ipip50_answers(steps: Steps, scores: np.ndarray) -> np.ndarray:
    """Return personas x the 50 items, all in 1..5. `scores` is personas x traits."""
    own_scores = scores[:, [item.trait_index for item in IPIP50], None]
    keyed_answers = 1 + (own_scores >= np.array([steps[item.id] for item in IPIP50])).sum(axis=2)
    return NEUTRAL + (keyed_answers - NEUTRAL) * np.array([item.key for item in IPIP50])
