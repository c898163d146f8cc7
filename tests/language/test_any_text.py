"""For arbitrary input, every parsing and rendering step terminates quickly and without an exception."""

import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from persona_engine.language.answer_text import render_choice, render_rating
from persona_engine.language.choices.choice import find_choice
from persona_engine.language.framing import strip_framing
from persona_engine.language.grammar.words import build_word_set
from persona_engine.language.scales.scale import find_scale
from persona_engine.language.sentences import split_sentences
from persona_engine.language.statement import restate_question
from persona_engine.limits import MAX_MESSAGE_CHARACTERS
from persona_engine.persona import TRAITS, Persona

MIRA = Persona(name="Mira", **dict.fromkeys(TRAITS, 35))
WORDS = build_word_set(
    "I you your ur me are am is do does don't can would rather prefer more of a to or and not ever how much often "
    'when someone who like be shy people person them yes no 1 5 ten from scale = being agree hi , : ? . ( ) " - ſ İ'
)


def render_replies(text):
    scale, rest = find_scale(text)
    question = strip_framing(rest)
    statement = restate_question(question)
    replies = [render_choice(MIRA, option, 1) for option in find_choice(question) or ()]
    for value in (1, 3, 5):
        replies.append(render_rating(MIRA, value, statement, question, scale, scale and scale.map_position(value)))
    return replies


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text(st.characters()) | st.lists(st.sampled_from(sorted(WORDS)), max_size=9).map(" ".join))
def test_arbitrary_text_renders_single_line_replies(text):
    assert all(reply.endswith(".") and "\n" not in reply for reply in render_replies(text))
    assert strip_framing(text) or not any(character.isalnum() for character in text)
    assert all(sentence.strip() for sentence in split_sentences(text))


@pytest.mark.parametrize(
    "unit",
    [
        "a",
        "1",
        "-",
        "?",
        "*",
        '"',
        "ha",
        "hi, ",
        "you ",
        "really ",
        "a or ",
        "1-5 ",
        "1 = agree ",
        "yes or no ",
        "come on, ",
    ],
)
@pytest.mark.parametrize("prefix", ["", "Would you rather ", "I see myself as "])
def test_long_repetitive_message_meets_time_limit(prefix, unit):
    render_replies("Are you shy?")  # loads the dictionary
    start_time = time.process_time()
    render_replies((prefix + unit * MAX_MESSAGE_CHARACTERS)[:MAX_MESSAGE_CHARACTERS])
    assert time.process_time() - start_time < 0.5
