"""An ordinal response model: maps an item and five trait scores to an answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from persona_engine.persona import MAX_SCORE, TRAITS

_ANSWER_BOUNDARIES = (1.5, 2.5, 3.5, 4.5)
_POSITION_AT_KNOTS = (1, *_ANSWER_BOUNDARIES, 5)
_ANSWERS_PER_BLOCK = 40_000
# For `extend_range`: each threshold's limits, in points from the middle of the item's own trait.
_MAX_THRESHOLD_SCORES = np.array([15.5, 17, 18.5, 19.5])


@dataclass(frozen=True, eq=False)
class Item:
    """A question's parameters. The answer is 1, plus 1 for each threshold below `weights @ scores`."""

    weights: np.ndarray  # one for each trait
    thresholds: np.ndarray  # four, ascending
    trait: str

    @classmethod
    def from_weights(cls, weights: np.ndarray, thresholds: np.ndarray) -> "Item":
        """Create an item whose trait is the one with the largest absolute weight."""
        return cls(weights, thresholds, TRAITS[int(np.abs(weights).argmax())])

    def reverse_item(self) -> "Item":
        """Return the opposite statement's item: 5 becomes 1, and 4 becomes 2."""
        return Item(-self.weights, -self.thresholds[::-1], self.trait)

    def contrast_item(self, other: "Item") -> "Item":
        """Return the either-or item on which 5 selects this item and 1 selects `other`."""
        weights = (self.weights / self._step - other.weights / other._step) / 2
        middle = (self.thresholds.mean() / self._step - other.thresholds.mean() / other._step) / 2
        return Item.from_weights(weights, middle + np.array(_ANSWER_BOUNDARIES) - 3)

    def interpolate_item(self, other: "Item", share: float) -> "Item":
        """Return an item on this one's scale whose answers lie `share` of the way to those of `other`."""
        own_factor, other_factor = 1 - share, share * self._step / other._step
        return Item(
            own_factor * self.weights + other_factor * other.weights,
            own_factor * self.thresholds + other_factor * other.thresholds,
            other.trait if share > 0.5 else self.trait,
        )

    def extend_range(self, share: float) -> "Item":
        """Move unreachable thresholds `share` of the way to where the item's trait alone spans all five answers.

        A linear fit falls short of the scale's ends, where real respondents with extreme scores do answer.
        """
        middle = self.weights.sum() * MAX_SCORE / 2
        limits = abs(self.weights[TRAITS.index(self.trait)]) * _MAX_THRESHOLD_SCORES
        reachable = self.thresholds.clip(middle - limits[::-1], middle + limits)
        return replace(self, thresholds=self.thresholds + share * (reachable - self.thresholds))

    def compute_position(self, scores: Sequence[int]) -> float:
        """Return the unrounded answer, from 1 to 5, for scales with more or fewer points."""
        return float(np.interp(self.weights @ scores, self._knots, _POSITION_AT_KNOTS))

    def compute_thresholds(self, positions: np.ndarray) -> np.ndarray:
        """Invert `compute_position`: return the value of `weights @ scores` at each of `positions`."""
        return np.interp(positions, _POSITION_AT_KNOTS, self._knots)

    @property
    def _knots(self) -> list[float]:
        first, last = self.thresholds[[0, -1]]
        # The scale's ends are one step beyond the outer thresholds, or at the extreme scores if those are nearer.
        lowest = min(max(MAX_SCORE * np.minimum(self.weights, 0).sum(), first - self._step), first - 1e-9)
        highest = min(max(MAX_SCORE * np.maximum(self.weights, 0).sum(), last + 1e-9), last + self._step)
        return [lowest, *self.thresholds, highest]

    @property
    def _step(self) -> float:
        return float(self.thresholds[-1] - self.thresholds[0]) / 3


def answer_items(scores: np.ndarray, items: Sequence[Item]) -> np.ndarray:
    """Return respondents x items, all in 1..5. `scores` is respondents x traits."""
    weights = np.array([item.weights for item in items]).reshape(len(items), len(TRAITS))
    thresholds = np.array([item.thresholds for item in items]).reshape(len(items), len(_ANSWER_BOUNDARIES))
    # Signed, and wide enough for callers to sum or subtract answers.
    answers = np.empty((len(scores), len(items)), dtype=np.int16)
    # Blocks fit in the CPU cache. A comparison is fastest between arrays of equal shape.
    row_count = max(1, min(len(scores), _ANSWERS_PER_BLOCK // max(1, len(items))))
    block = np.repeat(thresholds.T[:, None], row_count, axis=1)
    for start in range(0, len(scores), row_count):
        latent = scores[start : start + row_count] @ weights.T
        answers[start : start + row_count] = (latent > block[:, : len(latent)]).sum(axis=0, dtype=np.int8, initial=1)
    return answers
