import pytest

from persona_engine import PersonaError
from persona_engine.ipip50 import SHORT_TEST
from persona_engine.language.typed_answers import parse_typed_answer
from persona_engine.persona import TRAITS
from persona_engine.short_test import mirror, score, score_persona


@pytest.mark.parametrize("trait", TRAITS)
@pytest.mark.parametrize(("offset", "expected"), [(2, 40), (1, 30), (-2, 0)])
def test_each_trait_is_scored_from_its_keyed_items(trait, offset, expected):
    answers = [3 + offset * item.key * (TRAITS[item.trait_index] == trait) for item in SHORT_TEST]
    assert score(answers) == {**dict.fromkeys(TRAITS, 20), trait: expected}


@pytest.mark.parametrize(
    ("answers", "cause"), [([3] * 19, "19 answers to 20"), ([3, 0, *[3] * 18], "Answer 2 is 0"), (["3"] * 20, "'3'")]
)
def test_invalid_answers_raise_error(answers, cause):
    with pytest.raises(PersonaError, match=cause):
        score(answers)


def test_mirror_scores_round_trip(engine):
    scores = dict(zip(TRAITS, (0, 12, 25, 38, 40), strict=True))
    assert score_persona(engine, mirror(scores)) == scores
    with pytest.raises(PersonaError, match="are for openness"):
        mirror({"openness": 3})


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[(" 1 ", 1), ("Strongly disagree", 1), ("2.", 2), ("I disagree a little", 2), ("three", 3), ("NEUTRAL", 3)],
        *[("4 - slightly agree", 4), ("I agree!", 5), ("I don't agree", None), ("1 agree", None), ("2.5", None)],
        *[("-2", None), ("6", None), ("no", None)],
    ],
)
def test_typed_answer_is_parsed(text, value):
    assert parse_typed_answer(text) == value
