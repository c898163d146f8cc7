"""Converts positions to answers on scales of 2 to 11 points, with the same rounding as `Scale.map_position`."""

from functools import lru_cache
from numbers import Integral

import numpy as np

from persona_engine.answer import NEUTRAL
from persona_engine.emulator import Item
from persona_engine.errors import PersonaError

MIN_POINTS, DEFAULT_POINTS, MAX_POINTS = 2, 5, 11
_TIE_BREAK_OFFSET = 1e-9


def check_points(points: int) -> None:
    if not isinstance(points, Integral) or not MIN_POINTS <= points <= MAX_POINTS:
        raise PersonaError(f"A scale cannot have {points!r} points. Choose from {MIN_POINTS} to {MAX_POINTS}.")


@lru_cache(typed=True)
def compute_boundaries(points: int) -> np.ndarray:
    """Return the `points - 1` positions in [1, 5] at which the answer increments. The array is read-only."""
    check_points(points)
    positions = 1 + 4 * (np.arange(points - 1) + 0.5) / (points - 1)
    if points == 3:  # only a neutral rating can map to the midpoint
        positions = NEUTRAL + np.array([-0.5, 0.5])
    cached_boundaries = positions + np.where(np.isclose(positions, NEUTRAL), -_TIE_BREAK_OFFSET, _TIE_BREAK_OFFSET)
    cached_boundaries.flags.writeable = False
    return cached_boundaries


def to_points(positions: np.ndarray, points: int) -> np.ndarray:
    """Convert `positions`, an array of unrounded ratings in [1, 5], to answers from 1 to `points`."""
    return (1 + np.searchsorted(compute_boundaries(points), positions)).astype(np.int16)


def compute_item_thresholds(item: Item, points: int) -> np.ndarray:
    return item.compute_thresholds(compute_boundaries(points))
