import pytest

from persona_engine.language.scales.scale import Scale, find_scale

YES_NO = Scale(0, 1, words=("No", "Yes"))
YES_MAYBE_NO = Scale(0, 2, words=("No", "Maybe", "Yes"))
POSITIONS = [1 + step / 100 for step in range(401)]


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        ("From 1 to 7, how shy are you?", Scale(1, 7)),
        ("0-10, how shy are you?", Scale(0, 10)),
        ("ok so 1–10 how shy are you?", Scale(1, 10)),
        ("On a scale of one to five, how shy are you?", Scale(1, 5)),
        ("On a 7-point scale, how shy are you?", Scale(1, 7)),
        ("Between 1 and 3, how shy are you?", Scale(1, 3)),
        ("-3 to +3: how shy are you?", Scale(-3, 3)),
        ("how shy are you out of 10?", Scale(0, 10)),
        ("how shy are you (1-7)?", Scale(1, 7)),
        ("how shy, from 1 to 10, are you?", Scale(1, 10)),
        ("how shy are you on a scale from 0 to 100?", Scale(0, 100)),
        ("On a scale of 1 to 5 with 5 being the highest, how shy are you?", Scale(1, 5)),
        ("With 1 as agree and 5 as disagree: how shy are you?", Scale(1, 5, reversed=True)),
        ("1 = strongly agree, 7 = strongly disagree: how shy are you?", Scale(1, 7, reversed=True)),
        ("From 1 (always) to 5 (never), how shy are you?", Scale(1, 5, reversed=True)),
        ("how shy are you from 1 to 10, 10 being the least?", Scale(1, 10, reversed=True)),
        ("From 1 to 10, where 1 is very shy and 10 is very bold, how shy are you?", Scale(1, 10, reversed=True)),
        ("Yes or no: how shy are you?", YES_NO),
        ("y/n how shy are you?", YES_NO),
        ("how shy are you? yes, no or maybe", YES_MAYBE_NO),
        ("true or false, how shy are you?", Scale(0, 1, words=("False", "True"))),
    ],
)
def test_find_scale_extracts_scale(text, scale):
    assert find_scale(text) == (scale, "how shy are you?")


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        ("Answer from 1 to 7.", Scale(1, 7)),
        ("Please answer the following questions on a scale of 1-5.", Scale(1, 5)),
        ("Can you answer with yes or no from now on?", YES_NO),
        ("(1 = disagree, 2 = neutral, 3 = agree)", Scale(1, 3)),
    ],
)
def test_scale_only_sentence_leaves_empty_text(text, scale):
    assert find_scale(text) == (scale, "")


@pytest.mark.parametrize(
    "text",
    [
        "Do you work 9 to 5?",
        "Do you sleep 6-8 hours?",
        "Do you count from 1 to 10 when angry?",
        "Do you have between 1 and 5 friends?",
        "Are you right 9 times out of 10?",
        "Are you on call 24/7?",
        "Do you like one to one talks?",
        "Do you like yes or no questions?",
        "Do you struggle to say yes or no?",
        "No one is always right",
        "17. I am shy",
    ],
)
def test_find_scale_ignores_other_numbers(text):
    assert find_scale(text) == (None, text)


def test_five_point_scale_matches_rating():
    for position in POSITIONS:
        assert Scale(1, 5).map_position(position) == 1 + sum(position > bound for bound in (1.5, 2.5, 3.5, 4.5))


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize(("low", "high"), [*((1, high) for high in range(2, 12)), (0, 10), (0, 100), (-3, 3)])
def test_map_position_is_monotonic_and_preserves_direction(low, high, reverse):
    scale = Scale(low, high, reversed=reverse)
    ratings = [scale.map_position(position) for position in POSITIONS]
    assert ratings == sorted(ratings, reverse=reverse)
    assert set(ratings) == set(range(low, high + 1))
    for position, rating in zip(POSITIONS, ratings, strict=True):
        allows_midpoint = 2.5 < position <= 3.5 and (high - low) % 2 == 0
        assert scale.get_direction(rating) == (1 if position >= 3 else -1) or (
            allows_midpoint and scale.get_direction(rating) == 0
        )


@pytest.mark.parametrize(
    ("scale", "value", "expected"),
    [
        (Scale(1, 7), 6, "6 out of 7"),
        (Scale(1, 5, reversed=True), 1, "1 on your scale of 1 to 5"),
        (Scale(-3, 3), 2, "+2 on your scale of -3 to +3"),
        (YES_NO, 1, "Yes"),
        (YES_MAYBE_NO, 1, "Maybe"),
    ],
)
def test_format_value_describes_point(scale, value, expected):
    assert scale.format_value(value) == expected
