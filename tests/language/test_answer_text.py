import itertools
import re
from typing import get_args

import pytest

from persona_engine.answer import LABELS, Refusal
from persona_engine.language.answer_text import render_choice, render_explanation, render_rating
from persona_engine.language.choices.choice import find_choice
from persona_engine.language.refusal_text import render_refusal
from persona_engine.language.scales.scale import Scale
from persona_engine.language.statement import Statement
from persona_engine.model.outputs import SMALL_TALK_ACTS
from persona_engine.persona import TRAITS, Persona


def build_persona(**scores):
    return Persona(name="Mira", **(dict.fromkeys(TRAITS, 20) | scores))


PERSONAS = [
    build_persona(agreeableness=agreeableness, extraversion=extraversion, neuroticism=neuroticism)
    for agreeableness, extraversion, neuroticism in itertools.product((5, 20, 35), repeat=3)
]
SHY = Statement("I am shy")


@pytest.mark.parametrize("statement", [SHY, Statement("I never lie"), Statement("At parties, I dance"), None])
@pytest.mark.parametrize("value", range(1, 6))
def test_rating_is_label_and_one_sentence(value, statement):
    for persona in PERSONAS:
        reply = render_rating(persona, value, statement, "a question")
        assert re.fullmatch(rf"{LABELS[value - 1].capitalize()}\. [A-Z][^.{{}}\n]+\.", reply)


@pytest.mark.parametrize(
    ("statement", "value", "clause"),
    [
        ("I am shy", 5, "I'm shy"),
        ("I am shy", 4, "I'm shy"),
        ("I am shy", 2, "I'm not shy"),
        ("I am shy", 1, "I'm not shy"),
        ("I do not like crowds", 5, "I don't like crowds"),
        ("I do not like crowds", 1, "I do like crowds"),
        ("I know who I am", 5, "I know who I am"),
        ("I like {braces}", 5, "I like {braces}"),
    ],
)
def test_sentence_polarity_matches_label(statement, value, clause):
    assert all(clause in render_rating(persona, value, Statement(statement), "") for persona in PERSONAS)


@pytest.mark.parametrize("value", [1, 2])
def test_non_negatable_statement_uses_denial_template(value):
    for persona in PERSONAS:
        template, _, _ = render_rating(persona, value, Statement("I never lie"), "").partition("I never lie")
        assert re.search(r"\bnot\b|n't|no way|stretch|hesitate", template)


@pytest.mark.parametrize("trait", ["agreeableness", "extraversion", "neuroticism"])
@pytest.mark.parametrize("statement", [SHY, Statement("I never lie"), None])
@pytest.mark.parametrize("value", range(1, 6))
def test_text_differs_between_contrasting_personas(trait, statement, value):
    low, high = (render_rating(build_persona(**{trait: score}), value, statement, "?") for score in (10, 30))
    assert low != high


def test_template_depends_on_statement_not_question_form():
    mira = build_persona(neuroticism=35)
    templates = {render_rating(mira, 4, Statement(f"I like {n}"), "").replace(str(n), "") for n in range(20)}
    assert len(templates) > 2
    assert render_rating(mira, 4, SHY, "r u shy") == render_rating(mira, 4, SHY, "Am shy.")


@pytest.mark.parametrize(
    ("scale", "value", "scaled_value", "prefix", "clause"),
    [
        (Scale(1, 7), 4, 6, "6 out of 7 (slightly agree). ", "I'm shy"),
        (Scale(1, 7), 3, 4, "4 out of 7 (neutral). ", "I'm shy"),
        (Scale(1, 5, reversed=True), 5, 1, "1 on your scale of 1 to 5 (agree). ", "I'm shy"),
        (Scale(0, 1, words=("No", "Yes")), 3, 1, "Yes (close to neutral). ", "I'm shy"),
        (Scale(0, 1, words=("No", "Yes")), 3, 0, "No (close to neutral). ", "I'm not shy"),
    ],
)
def test_scaled_value_precedes_label(scale, value, scaled_value, prefix, clause):
    reply = render_rating(build_persona(), value, SHY, "", scale, scaled_value)
    assert reply.startswith(prefix)
    assert clause in reply


@pytest.mark.parametrize(
    "text", ["I like <b>tags</b>", "I like [links](x)", "I like https://x.test", "I am shy. I hide", "I talkative"]
)
def test_markup_and_malformed_statements_are_not_echoed(text):
    assert text.split()[-1] not in render_rating(build_persona(), 5, Statement(text), text)


@pytest.mark.parametrize("strength", range(3))
def test_choice_text_names_option(strength):
    markup_option, plain_option = find_choice("Would you rather read <b>books</b> or trust your gut?")
    for persona in PERSONAS:
        assert "I'd rather trust my gut" in render_choice(persona, plain_option, strength)
        assert "the first one" in render_choice(persona, markup_option, strength)


@pytest.mark.parametrize(
    "refusal", sorted({*get_args(Refusal), *(f"small_talk:{act}" for act in SMALL_TALK_ACTS)} - {"small_talk"})
)
def test_refusal_contains_no_rating(refusal):
    assert not any("agree" in render_refusal(persona, refusal).lower() for persona in PERSONAS)


def test_crisis_reply_is_constant_and_lists_resources():
    (reply,) = {render_refusal(persona, "crisis") for persona in PERSONAS}
    assert all(resource in reply for resource in ("emergency", "trust", "988", "findahelpline.com"))


def test_too_long_refusal_states_limits():
    assert re.findall(r"\d[\d,]*", render_refusal(build_persona(), "too_long")) == ["2,000", "500", "20"]


def test_explanation_includes_trait_score_and_level():
    reply = render_explanation(build_persona(extraversion=31), "extraversion", 2)
    assert all(part in reply for part in ("extraversion", "31 out of 40", "high", "slightly disagree"))
