import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from persona_engine.emulator import Item, answer_items
from persona_engine.persona import TRAITS

scores = st.lists(st.integers(0, 40), min_size=5, max_size=5)


@st.composite
def draw_items(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    weights = rng.normal(0, 0.05, 5)
    return Item.from_weights(weights, weights.sum() * 20 + rng.normal() + np.cumsum(rng.uniform(0.2, 1.2, 4)) - 2)


def get_answer(item, scores):
    return answer_items(np.array([scores]), [item])[0, 0]


@settings(derandomize=True)
@given(draw_items(), scores)
def test_reversed_item_gets_reversed_answer(item, scores):
    assert get_answer(item, scores) + get_answer(item.reverse_item(), scores) == 6


@settings(derandomize=True)
@given(draw_items(), scores)
def test_position_rounds_to_answer(item, scores):
    assert abs(item.compute_position(scores) - get_answer(item, scores)) <= 0.5


@settings(derandomize=True)
@given(draw_items(), draw_items(), scores)
def test_choice_is_independent_of_option_order(first, second, scores):
    assert get_answer(first.contrast_item(second), scores) + get_answer(second.contrast_item(first), scores) == 6


@settings(derandomize=True)
@given(draw_items(), draw_items(), scores)
def test_interpolated_answer_lies_between_endpoints(first, second, scores):
    start, middle, end = (get_answer(first.interpolate_item(second, share), scores) for share in (0, 0.5, 1))
    assert (start, end) == (get_answer(first, scores), get_answer(second, scores))
    assert min(start, end) <= middle <= max(start, end)


def test_extreme_scores_reach_scale_ends():
    item = Item.from_weights(np.eye(5)[2], np.array([0.5, 10.5, 30.5, 39.5]))
    assert [item.compute_position([20, 20, score, 20, 20]) for score in (0, 40)] == [1, 5]


@settings(derandomize=True)
@given(draw_items())
def test_extended_item_spans_scale_on_its_own_trait(item):
    is_own_trait = np.array(TRAITS) == item.trait
    extremes = [20 + 20 * side * is_own_trait * np.sign(item.weights) for side in (-1, 1)]
    assert [get_answer(item.extend_range(1), each) for each in extremes] == [1, 5]
    assert np.array_equal(item.extend_range(0).thresholds, item.thresholds)
    assert (np.diff(item.extend_range(1).thresholds) > 0).all()
