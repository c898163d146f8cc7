"""How a step's expectations are compared with a turn."""

import pytest

from persona_engine.testing.turn import Turn

BUTTONS = [{"title": "Yes", "payload": "/affirm"}, {"title": "No", "payload": "/deny"}]
TURN = Turn(
    events=[
        {"event": "action", "name": "action_order"},
        {"event": "bot", "text": "Hi there.", "metadata": {"utter_action": "utter_hi"}, "data": {"buttons": BUTTONS}},
        {"event": "bot", "text": None, "metadata": {}, "data": {"custom": {"a": 1}}},
        {"event": "slot", "name": "persona_answer", "value": 1},
        {"event": "slot", "name": "name", "value": "12345"},
        {"event": "slot", "name": "persona", "value": None},
        {"event": "slot", "name": "order", "value": {"paid": True, "sizes": [1.5, "No"]}},
        {"event": "action", "name": "action_pay"},
        {"event": "bot", "text": "Nine to five.", "metadata": {"utter_action": "utter_faq/hours"}, "data": {}},
    ]
)


@pytest.fixture
def find_mismatches(read):
    def find_mismatches(steps, turn=TURN):
        [case] = read(f"test_cases: [{{test_case: a, steps: [{steps}]}}]")
        return case.steps[0].find_mismatches(turn)

    return find_mismatches


@pytest.mark.parametrize(
    ("expectations", "should_pass"),
    [
        ("utter: utter_faq/hours, utter: utter_hi, bot: Hi there.", True),
        ("utter: utter_faq", True),
        ("utter: utter_bye", False),
        ("bot: Hi", False),
        ("bot: hi there.", False),
        ("utter: utter_hi, utter: utter_hi", False),
    ],
)
def test_message_steps_match_name_or_exact_text(find_mismatches, expectations, should_pass):
    assert (not find_mismatches(f"user: hi, {expectations}")) is should_pass


@pytest.mark.parametrize(
    ("slot", "is_set"),
    [
        ("persona_answer", True),
        ("persona_answer: 1", True),
        ("persona_answer: 1.0", True),
        ("persona_answer: 2", False),
        ("persona_answer: '1'", False),
        ("persona_answer: true", False),
        ("name: 12345", True),
        ("persona", False),
        ("persona: null", True),
        ("order: {sizes: [1.5, No], paid: true}", True),
        ("order: {sizes: [1.5, No], paid: yes}", False),
        ("order: {sizes: [1.5], paid: true}", False),
        ("order: {paid: true}", False),
    ],
)
def test_slot_expectation_and_negation_are_opposites(find_mismatches, slot, is_set):
    assert (not find_mismatches(f"user: hi, slot_was_set: [{slot}]")) is is_set
    assert (not find_mismatches(f"user: hi, slot_was_not_set: [{slot}]")) is not is_set


@pytest.mark.parametrize(
    ("message", "uttered", "not_uttered"),
    [
        ("utter_name: utter_hi", True, False),
        ("utter_name: utter_bye", False, True),
        ("text_matches: '(?i)THERE'", True, False),
        ("text_matches: '^there'", False, True),
        ("buttons: [{title: No, payload: /deny}, title: Yes]", True, False),
        ("buttons: [{title: No, payload: /affirm}]", False, True),
        ("buttons: [title: Yes, title: Maybe]", False, False),
        ("utter_name: utter_hi, text_matches: five", False, False),
    ],
)
def test_message_assertion_and_negation_match_criteria(find_mismatches, message, uttered, not_uttered):
    assert (not find_mismatches(f"{{user: hi, assertions: [bot_uttered: {{{message}}}]}}")) is uttered
    assert (not find_mismatches(f"{{user: hi, assertions: [bot_did_not_utter: {{{message}}}]}}")) is not_uttered


@pytest.mark.parametrize(
    ("assertions", "is_in_order"),
    [
        ("action_executed: action_order, slot_was_set: [name: order, name: name], action_executed: action_pay", True),
        ("action_executed: action_pay, action_executed: action_order", False),
        ("bot_uttered: {text_matches: Hi}, bot_uttered: {text_matches: there}", False),
    ],
)
def test_order_is_checked_only_when_enabled(find_mismatches, assertions, is_in_order):
    assert not find_mismatches(f"{{user: hi, assertions: [{assertions}]}}")
    assert (
        not find_mismatches(f"{{user: hi, assertion_order_enabled: true, assertions: [{assertions}]}}")
    ) is is_in_order


def test_mismatch_describes_actual_value(find_mismatches):
    [mismatch] = find_mismatches("user: hi, slot_was_set: [persona_answer: 2]")
    assert (mismatch.expected, mismatch.actual) == ("persona_answer set to 2", ["persona_answer set to 1"])


def test_failed_action_fails_any_step(find_mismatches):
    [mismatch] = find_mismatches("user: hi, slot_was_not_set: [persona]", Turn(events=[], errors=["action_pay failed"]))
    assert mismatch.actual == ["action_pay failed"]
