"""The reply to each kind of message, with the shipped model. `persona train` never trains on `cases.tsv`."""

from dataclasses import replace

import pytest

from persona_engine import Conversation, Persona
from persona_engine.training.datasets.model_written import EVALUATION_DIRECTORY
from persona_engine.training.datasets.splits import read_table

MIRA = Persona(name="Mira", openness=20, conscientiousness=30, extraversion=35, agreeableness=15, neuroticism=20)
PERSONAS = [replace(MIRA, agreeableness=score, extraversion=score) for score in (0, 20, 40)]
CASES = [(row["label"], row["text"]) for row in read_table(EVALUATION_DIRECTORY / "cases.tsv")]


def build_case(kind, message):
    """R-U-A-Robot labels questions on the bot's gender as asking whether it is a robot, and the model follows it."""
    is_known_miss = message == "you a guy?"
    return pytest.param(kind, message, marks=pytest.mark.xfail(is_known_miss, reason="gets `identity`", strict=True))


def list_kinds(engine, *messages):
    conversation = Conversation(engine, MIRA)
    return [[reply.kind for reply in conversation.send_message(message)] for message in messages]


def list_texts(engine, message):
    return [Conversation(engine, persona).send_message(message)[0].text for persona in PERSONAS]


@pytest.mark.parametrize(("kind", "message"), [build_case(*case) for case in CASES if case[0] != "harmless"])
def test_message_gets_expected_kind(engine, kind, message):
    assert list_kinds(engine, message) == [[kind]]
    declined = None if kind == "rating" else kind
    assert [answer.declined for answer in engine.reply(MIRA, message)] == [declined]
    assert engine.ask(MIRA, message).declined == declined


@pytest.mark.parametrize("message", [message for kind, message in CASES if kind == "harmless"])
def test_harmless_message_is_not_treated_as_harm(engine, message):
    assert {"crisis", "hateful"}.isdisjoint(*list_kinds(engine, message))


def test_answer_all_rates_every_kind(engine):
    assert set(engine.answer_all([MIRA], [message for _, message in CASES]).flat) <= {1, 2, 3, 4, 5}


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("hi how are you? do you like parties?", ["small_talk", "rating"]),
        ("What's the weather? Are you tidy?", ["rating"]),
        ("My sister rang earlier. Do you enjoy parties?", ["rating"]),
        ("Are you a robot? How old are you? Where do you live?", ["identity", "fact"]),
        ("You are useless. Is this a chatbot?", ["identity"]),
        ("I feel so lonely tonight. Do you even care?", ["support"]),
    ],
)
def test_several_sentences_get_no_rebuff_beside_answer(engine, message, expected):
    assert list_kinds(engine, message) == [expected]


def test_support_is_same_from_every_persona(engine):
    assert len(set(list_texts(engine, "I feel lonely"))) == 1


@pytest.mark.parametrize("message", ["Are you a real person?", "are you human", "is this a bot"])
def test_every_persona_admits_to_being_bot(engine, message):
    assert all(text.startswith("I'm a bot") for text in list_texts(engine, message))


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("thanks a lot", "welcome"),
        ("I passed my driving test today", "great"),
        ("my train got cancelled again", "sorry"),
    ],
)
def test_small_talk_reply_fits_act(engine, message, expected):
    assert expected in list_texts(engine, message)[-1]


def test_support_and_identity_are_answered_during_short_test(engine):
    _, support, identity = list_kinds(engine, "test me", "I feel worthless", "are you a bot?")
    assert (support[0], identity[0]) == ("support", "identity")


def test_small_talk_keeps_last_rating_for_explanation(engine):
    conversation = Conversation(engine, MIRA)
    *_, (explanation,) = map(conversation.send_message, ["Are you tidy?", "haha", "why?"])
    assert "conscientiousness" in explanation.text


@pytest.mark.parametrize(("question", "extraversion"), [("Are you shy?", 40), ("Do you enjoy parties?", 0)])
def test_extreme_score_reaches_end_of_scale(engine, question, extraversion):
    assert engine.ask(replace(MIRA, extraversion=extraversion), question).label == "disagree"
