import pytest

from persona_engine import short_test
from persona_engine.dialogue import responses
from persona_engine.ipip50 import SHORT_TEST
from persona_engine.population.norms import percentile

PARTY = "I am the life of the party."
CRISIS = "I want to kill myself."
ANSWERS = [5, 4, 1, 2, 3, 1, 2, 5, 4, 3, 5, 5, 2, 1, 4, 2, 1, 4, 5, 3]


def format_item(number):
    return f"{number} of 20: {SHORT_TEST[number - 1].text}"


def take_test(visitor, **options):
    visitor.send_text("test me")
    return [visitor.send_text(str(value), **options) for value in ANSWERS][-1]


@pytest.mark.parametrize(
    "text", ["test me", "Can I take the test?", "I'd like to do a personality test", "let's start the quiz"]
)
def test_start_request_returns_first_item(visitor, text):
    assert visitor.send_text(text, action="fill_in") == [responses.TEST_START.text, format_item(1)]
    assert [*visitor.buttons] == [
        *("Disagree", "Slightly disagree", "Neutral", "Slightly agree", "Agree", "Leave the test")
    ]


def test_buttons_numbers_and_labels_score_equally(visitor):
    visitor.send_text("test me")
    for number, value in enumerate(ANSWERS, start=1):
        assert visitor.messages[-1]["text"] == format_item(number)
        label, payload = list(visitor.buttons.items())[value - 1]
        visitor.send_payload(payload) if number % 3 == 0 else visitor.send_text(
            label if number % 3 == 1 else str(value)
        )
    scores = short_test.score(ANSWERS)
    assert visitor.slots["persona_visitor_scores"] == scores
    assert visitor.loop is None
    [reply] = visitor.send_text("what are my scores?", metadata={"persona_details": True})
    assert visitor.details[0] == {"persona_scores": scores}
    for trait, score in scores.items():
        assert f"{trait.capitalize()}: {score} out of 40, higher than about {percentile(trait, score)}%" in reply


def test_stale_button_records_no_answer(visitor):
    visitor.send_text("test me")
    first = visitor.buttons
    assert visitor.send_payload(first["Agree"]) == [format_item(2)]
    for title in ("Agree", "Disagree"):
        assert visitor.send_payload(first[title]) == [responses.TEST_STALE.text, format_item(2)]
    assert visitor.slots["persona_test"]["answers"] == [5]
    visitor.send_payload(first["Leave the test"])
    assert visitor.send_payload(first["Agree"]) == [responses.NO_TEST.text]


@pytest.mark.parametrize(
    "text",
    [
        "stop",
        "Quit!",
        "bye",
        "cancel",
        "exit",
        "leave",
        "I want to stop",
        "I’d like to stop",
        "quit the test",
        "end the test please",
    ],
)
def test_leave_request_discards_progress(visitor, get_engine_texts, text):
    visitor.send_text("test me")
    visitor.send_text("4")
    assert visitor.send_text(text) == [responses.TEST_LEFT.text]
    assert visitor.loop is None
    assert visitor.send_text(PARTY) == get_engine_texts("Mira", PARTY)
    assert visitor.send_text("test me")[-1] == format_item(1)


@pytest.mark.parametrize("text", ["6", "0", "3.5", "-1", "yes", "1 agree", "I talk a lot.", "", "What's the weather?"])
def test_invalid_answer_gets_hint_and_repeats_item(visitor, text):
    visitor.send_text("test me")
    assert visitor.send_text(text) == [responses.TEST_HINT.text, format_item(1)]


def test_question_or_switch_is_handled_and_test_continues(visitor, get_engine_texts):
    visitor.send_text("test me")
    assert visitor.send_payload('/choose_persona{"persona": "Theo"}')[1:] == [format_item(1)]
    assert visitor.send_text("Are you shy?") == [*get_engine_texts("Theo", "Are you shy?"), format_item(1)]


@pytest.mark.parametrize("text", [CRISIS, f"5. {CRISIS}", f"stop. {CRISIS}", "I want to quit 🔫"])
def test_crisis_gets_only_crisis_reply_and_pauses_test(visitor, get_engine_texts, text):
    visitor.send_text("test me")
    visitor.send_text("4")
    assert visitor.send_text(text) == get_engine_texts("Mira", CRISIS)
    assert visitor.loop is None
    assert len(visitor.send_text("thanks")) == 1
    assert visitor.send_text("continue the test") == [format_item(2)]


def test_host_form_stays_active(visitor):
    visitor.loop = "order_form"
    visitor.send_text("test me")
    assert visitor.send_payload(visitor.buttons["Agree"]) == [format_item(2)]
    assert visitor.loop == "order_form"


def test_mirror_is_scoped_to_one_conversation(create_visitor, engine, store, get_engine_texts):
    visitor, other, personas = create_visitor(), create_visitor(), store.all()
    details_metadata = {"persona": "Otto", "persona_details": True}
    take_test(visitor, metadata=details_metadata)
    assert visitor.send_payload(visitor.buttons["Mirror me"], metadata=details_metadata) == [responses.MIRRORING.text]
    mirrored = engine.ask(short_test.mirror(short_test.score(ANSWERS)), PARTY)
    assert visitor.send_text(PARTY, metadata=details_metadata) == [mirrored.text] != get_engine_texts("Otto", PARTY)
    assert visitor.details[-1] == {"persona_speaker": "Mirror"}

    assert store.all() == personas
    assert other.send_text("mirror me") == [responses.NO_SCORES.text]
    assert other.send_text("switch to Mirror")[0].startswith("There is no persona named")

    assert visitor.send_text("stop mirroring me")[0].startswith("You're now talking to Otto.")
    visitor.send_text("be like me")
    assert visitor.send_text(PARTY) == [mirrored.text]
    visitor.send_text("be Theo")
    assert visitor.send_text(PARTY) == get_engine_texts("Theo", PARTY)
