import numpy as np
import pytest

from persona_engine.language.scales.scale import Scale
from persona_engine.scale_points import compute_item_thresholds, to_points


@pytest.mark.parametrize("points", range(2, 12))
def test_rounding_matches_chat_scale(points):
    positions = 1 + np.arange(257) / 64
    assert to_points(positions, points).tolist() == [Scale(1, points).map_position(position) for position in positions]


@pytest.mark.parametrize("points", range(2, 12))
def test_thresholds_and_positions_give_equal_answers(engine, points):
    scores = np.random.default_rng(0).integers(0, 41, (60, 5))
    for prediction in engine.predict_items(["I get stressed out easily.", "I insult people.", "I love a long hike."]):
        item = prediction.item
        by_threshold = 1 + np.searchsorted(compute_item_thresholds(item, points), scores @ item.weights)
        assert (
            by_threshold.tolist()
            == to_points(np.array([item.compute_position(row) for row in scores]), points).tolist()
        )
