from collections import Counter
from itertools import product

import pytest

from persona_engine import Persona, PersonaError
from persona_engine.four_letter import AXES, nearest_type, traits_of
from persona_engine.model.calibration import Calibration
from persona_engine.paths import SHIPPED_MODEL
from persona_engine.persona import TRAITS, get_level

TYPES = ["".join(letters) for letters in product("EI", "NS", "FT", "JP")]
# Model-written. The first option of each pair goes with the first letter.
PAIRS = {
    "EI": [
        ("go to a big party", "spend the evening alone"),
        ("start a conversation", "wait for others to speak"),
        ("work in a lively group", "work quietly by yourself"),
        ("be the centre of attention", "stay in the background"),
        ("meet new people", "keep to a few old friends"),
    ],
    "NS": [
        ("discuss abstract theories", "stick to plain facts"),
        ("imagine what could be", "deal with what is"),
        ("invent a new method", "use a proven method"),
        ("read poetry and philosophy", "read a practical manual"),
        ("explore unusual ideas", "keep to familiar ideas"),
    ],
    "FT": [
        ("comfort a friend", "point out their mistakes"),
        ("be kind", "be blunt"),
        ("decide with your heart", "decide with cold logic"),
        ("keep the peace", "win the argument"),
        ("show mercy", "be tough on people"),
    ],
    "JP": [
        ("plan ahead", "improvise"),
        ("finish work early", "leave work to the last minute"),
        ("keep a tidy desk", "let papers pile up"),
        ("follow a schedule", "go with the flow"),
        ("make a list", "act on impulse"),
    ],
}


def build_persona(four_letters):
    return Persona(name=four_letters, **traits_of(four_letters))


@pytest.mark.parametrize("four_letters", TYPES)
def test_nearest_type_inverts_traits_of(four_letters):
    assert nearest_type(build_persona(four_letters)) == four_letters


@pytest.mark.parametrize("four_letters", TYPES)
def test_type_round_trips_through_either_or_questions(engine, four_letters):
    persona, found = build_persona(four_letters), ""
    for letters, pairs in PAIRS.items():
        answers = [engine.ask(persona, f"Would you rather {first} or {second}?") for first, second in pairs]
        assert all(answer.choice for answer in answers)
        chosen = Counter(letters[answer.choice != first] for answer, (first, _) in zip(answers, pairs, strict=True))
        found += chosen.most_common(1)[0][0]
    assert found == four_letters


def test_letters_set_their_traits():
    levels = {trait: get_level(score).removeprefix("very ") for trait, score in traits_of("INTJ").items()}
    assert levels == dict(zip(TRAITS, ["high", "high", "low", "low", "medium"], strict=True))


@pytest.mark.parametrize(("typed", "neuroticism"), [(" intj ", 20), ("INTJ-A", 10), ("intj – t", 30), ("INTJT", 30)])
def test_type_spelling_variants_are_parsed(typed, neuroticism):
    assert traits_of(typed) == traits_of("INTJ") | {"neuroticism": neuroticism}


@pytest.mark.parametrize("typed", ["", "INT", "INXJ", "NITJ", "INTJ-X", "INTJ/INTP"])
def test_other_text_is_refused(typed):
    with pytest.raises(PersonaError, match="not a four-letter type"):
        traits_of(typed)


def test_axis_averages_match_calibration():
    means = dict(zip(TRAITS, Calibration.from_directory(SHIPPED_MODEL).trait_means, strict=True))
    assert {axis.trait: axis.average for axis in AXES} == {axis.trait: round(means[axis.trait], 1) for axis in AXES}
