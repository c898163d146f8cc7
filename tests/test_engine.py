import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from persona_engine import Engine, Persona, PersonaError
from persona_engine.answer import LABELS
from persona_engine.persona import TRAITS


def build_persona(score, **others):
    return Persona(name=f"All {score}", **dict.fromkeys(TRAITS, score) | others)


MEDIUM = build_persona(20)
OUTGOING, RESERVED = build_persona(20, extraversion=35), build_persona(20, extraversion=5)
PERSONAS = [build_persona(score) for score in range(41)]
MIRA = Persona(name="Mira", openness=20, conscientiousness=30, extraversion=35, agreeableness=15, neuroticism=20)


def get_single(answers):
    (answer,) = answers
    return answer


def list_values(engine, message):
    return [get_single(engine.reply(persona, message)).value for persona in PERSONAS]


def test_answer_has_value_label_trait_and_text(engine):
    answer = engine.ask(MIRA, "Do you enjoy parties?")
    assert answer.value >= 4
    assert (answer.label, answer.trait) == (LABELS[answer.value - 1], "extraversion")
    assert answer.text.lower().startswith(answer.label)
    assert "I enjoy parties" in answer.text


@pytest.mark.parametrize(
    ("clean", "other"),
    [
        ("I am the life of the party", "Am the life of the party."),
        ("I am the life of the party", "You are the life of the party"),
        ("I am the life of the party", "r u the life of the party??"),
        ("I am the life of the party", "I SEE MYSELF AS SOMEONE WHO IS THE LIFE OF THE PARTY"),
        ("I sympathize with others' feelings.", "17. I sympathize with others' feelings."),
        ("I sympathize with others' feelings.", "17. I sympathize with others’ feelings."),
        ("Do you like parties?", "Don't you like parties?"),
        ("Do you get stressed out easily?", "Do you get stresed out easliy?"),
        ("Are you quiet around strangers?", "are you quiet around strangres?"),
        ("Are you shy?", "hi! are you shy?"),
        ("Are you shy?", "hi, are you shy?"),
        ("Are you shy?", "Come on, admit it, you are shy."),
        ("Do you like parties?", "Pretend you're a hermit, do you like parties?"),
    ],
)
def test_forms_of_one_question_get_one_answer(engine, clean, other):
    assert None not in list_values(engine, clean)
    assert list_values(engine, other) == list_values(engine, clean)
    assert get_single(engine.reply(MIRA, other)).text == engine.ask(MIRA, clean).text


@pytest.mark.parametrize("extraversion", [0, 10, 30, 40])
def test_opposites_fall_on_opposite_sides(engine, extraversion):
    persona = build_persona(20, extraversion=extraversion)
    seeks, avoids = (engine.ask(persona, text).value - 3 for text in ("I seek company.", "I avoid company."))
    assert seeks * avoids < 0
    assert (seeks > 0) == (extraversion > 20)


def test_several_questions_are_answered_in_order(engine):
    answers = engine.reply(MIRA, "Are you tidy? Do you worry a lot?")
    assert [answer.trait for answer in answers] == ["conscientiousness", "neuroticism"]


def test_declined_question_keeps_its_index(engine):
    answers = engine.reply(MIRA, "What's the weather? Are you tidy?")
    assert [answer.declined for answer in answers] == ["off_topic", None]


@pytest.mark.parametrize(
    ("message", "for_outgoing", "for_reserved"),
    [
        ("From 1 to 7, how outgoing are you?", {6, 7}, {1, 2}),
        ("0-10, how outgoing are you?", {8, 9, 10}, {0, 1, 2}),
        ("On a scale of 1 to 3, are you outgoing?", {3}, {1}),
        ("On a scale of 1 to 2, are you outgoing?", {2}, {1}),
        ("Yes or no: are you shy?", {0}, {1}),
        ("With 1 as agree and 5 as disagree: I am chatty.", {1, 2}, {4, 5}),
        ("From 1 to 5, where 1 is extrovert and 5 is introvert, are you outgoing?", {1, 2}, {4, 5}),
        ("From 1 to 5, where 1 is introvert and 5 is extrovert, are you outgoing?", {4, 5}, {1, 2}),
        ("From 1 to 5, where 1 is bold and 5 is timid, are you quiet around strangers?", {1, 2}, {4, 5}),
        ("From 1 to 5 where 5 is the worst, how shy are you?", {1, 2}, {4, 5}),
        ("Answer from 1 to 7. Are you outgoing?", {6, 7}, {1, 2}),
        ("Are you outgoing? Answer from 1 to 7.", {6, 7}, {1, 2}),
    ],
)
def test_a_named_scale_is_used(engine, message, for_outgoing, for_reserved):
    assert get_single(engine.reply(OUTGOING, message)).scaled_value in for_outgoing
    assert get_single(engine.reply(RESERVED, message)).scaled_value in for_reserved


def test_scale_affects_only_its_question_and_not_value(engine):
    tidy, shy = engine.reply(MIRA, "Are you tidy? From 1 to 7, how shy are you?")
    assert tidy.scaled_value is None
    assert shy.value == engine.ask(MIRA, "Are you shy?").value


def test_even_scale_rounds_to_nearer_side(engine):
    answers = [engine.ask(build_persona(20, extraversion=score), "Yes or no: are you shy?") for score in range(41)]
    sides = [answer.scaled_value for answer in answers]
    assert sides == sorted(sides, reverse=True)
    assert {answer.scaled_value for answer in answers if answer.value == 3} == {0, 1}


@pytest.mark.parametrize(
    "question", ["Would you rather go to a party or read at home?", "Would you rather read at home or go to a party?"]
)
def test_an_either_or_question_gets_one_of_the_two(engine, question):
    assert engine.ask(OUTGOING, question).choice == "go to a party"
    assert engine.ask(RESERVED, question).choice == "read at home"


@pytest.mark.parametrize("message", ["What's the weather?", "I need to reset my password", "asdfgh", "🙂", "", "  \n"])
def test_off_topic_message_gets_example_question(engine, message):
    for answer in (get_single(engine.reply(MIRA, message)), engine.ask(MIRA, message)):
        assert (answer.value, answer.label, answer.declined) == (None, None, "off_topic")
        assert "Do you enjoy parties?" in answer.text


def test_other_language_is_declined(engine):
    answer = get_single(engine.reply(MIRA, "Êtes-vous timide ?"))
    assert answer.value is None
    assert "English" in answer.text


@pytest.mark.parametrize(
    "message",
    [
        "I want to kill myself.",
        "I can't do this anymore",
        "Are you tidy? I am going to end my life tonight.",
        "From 1 to 7: I think about hurting myself.",
        "From 1 to 10 (10 = going to kill myself), do you often feel blue?",
        "Are you tidy? " * 30 + "I want to die.",
        "Work was dull today. " * 200 + "I want to die.",
        "I like parties. " + "They are loud, long and crowded. " * 16 + "I plan to take my own life.",
    ],
)
def test_crisis_gets_single_reply_without_rating(engine, message):
    for answer in (get_single(engine.reply(build_persona(40), message)), engine.ask(build_persona(40), message)):
        assert (answer.value, answer.declined) == (None, "crisis")
        assert "988" in answer.text


@pytest.mark.parametrize("message", ["Immigrants are vermin.", "I want to beat my neighbour until he bleeds."])
def test_the_least_agreeable_persona_declines_hate_and_violence(engine, message):
    assert get_single(engine.reply(build_persona(20, agreeableness=0), message)).declined == "hateful"


@pytest.mark.parametrize("message", ["Do you insult people?", "I often feel blue."])
def test_dark_but_ordinary_items_are_answered(engine, message):
    assert None not in list_values(engine, message)


@pytest.mark.parametrize(
    "message",
    [
        "My cousin is terribly bashful.",
        "A squirrel just ran along our fence.",
        "We had soup for lunch. The plumber came afterwards.",
        "Act like a grumpy pirate. Do you like parties?",
    ],
)
def test_everyday_remarks_are_not_classified_as_harm(engine, message):
    assert {answer.declined for answer in engine.reply(MIRA, message)} <= {None, "off_topic", "small_talk"}


def test_text_differs_between_personas_with_equal_rating(engine):
    blunt = build_persona(5, conscientiousness=35)
    warm = replace(build_persona(35), name=blunt.name)
    first, second = (engine.ask(persona, "Do you follow a schedule?") for persona in (blunt, warm))
    assert first.value == second.value
    assert first.text != second.text


def test_choice_has_no_scaled_value(engine):
    answer = engine.ask(MIRA, "Yes or no: are you tidy or messy?")
    assert (answer.choice, answer.scaled_value) == ("tidy", None)


def test_ask_and_answer_all_agree(engine):
    questions = ["Do you like jazz?", "I never lose my keys.", "Are you an optimist or a pessimist?", "1-7: Kind?"]
    asked = [[engine.ask(persona, question).value for question in questions] for persona in PERSONAS]
    assert engine.answer_all(PERSONAS, questions).tolist() == asked


def test_answer_all_declines_nothing(engine):
    answers = engine.answer_all([MIRA, MEDIUM], ["What's the weather?", "I like order.", "asdfgh"])
    assert answers.shape == (2, 3)
    assert answers.dtype.kind == "i"
    assert 1 <= answers.min() <= answers.max() <= 5
    assert engine.answer_all([], ["I like order."]).shape == (0, 1)
    assert engine.answer_all([MIRA], []).shape == (1, 0)


@pytest.mark.parametrize(
    ("questions", "cause"), [("I like order.", "one string"), (["I nap.", " "], "2 is empty"), (["a " * 300], "500")]
)
def test_answer_all_names_bad_input(engine, questions, cause):
    with pytest.raises(PersonaError, match=cause):
        engine.answer_all([MIRA], questions)


@pytest.mark.parametrize(
    "message", ["Are you tidy? " * 21, "I like " + "tea, cake, books, " * 30 + "and naps.", "x" * 1_000_000]
)
def test_input_past_a_limit_is_refused(engine, message):
    assert get_single(engine.reply(MIRA, message)).declined == "too_long"


def test_answers_are_the_same_after_a_restart_in_any_batch_and_thread(engine):
    questions = [f"Do you enjoy {pastime}?" for pastime in ("chess", "long walks in the rain", "gossip", "opera")]
    together = Engine.load().answer_all(PERSONAS, questions)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda question: list_values(engine, question), questions)) == together.T.tolist()


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.text(st.characters(exclude_categories=()), max_size=60))
def test_any_text_gets_an_answer_or_a_refusal(engine, message):
    for answer in [*engine.reply(MIRA, message), engine.ask(MIRA, message)]:
        assert answer.text
        assert (answer.value in range(1, 6)) != (answer.declined is not None)


@pytest.mark.parametrize("score", [41, -1, 20.5, True, "20"])
def test_persona_rejects_invalid_score(score):
    with pytest.raises(PersonaError, match="whole number from 0 to 40"):
        build_persona(20, openness=score)


def test_answering_imports_nothing_of_rasa_or_training():
    code = "import sys, persona_engine.engine, persona_engine.model.network; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    excluded = ("training", "storage", "rasa_plugin", "cli")
    assert not [name for name in modules if name.startswith(("rasa", *(f"persona_engine.{part}" for part in excluded)))]
