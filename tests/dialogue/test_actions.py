import logging
import subprocess
import sys
import threading
from dataclasses import replace

import pytest
import yaml

from persona_engine.dialogue import responses
from persona_engine.ipip50 import IPIP50
from persona_engine.language.refusal_text import render_refusal
from persona_engine.paths import SHIPPED_PROJECT
from persona_engine.rasa_plugin.message import REQUEST_BY_INTENT

PARTY = "I am the life of the party."
CRISIS = "I want to kill myself."


def test_domain_lists_every_action(visitor):
    listed = [name for entry in visitor.domain["actions"] for name in entry]
    assert sorted(action().name() for action in visitor.actions.values()) == sorted(listed)


def test_intent_mapping_matches_rules():
    for rule in yaml.safe_load((SHIPPED_PROJECT / "data/rules.yml").read_text())["rules"]:
        intent, action = rule["steps"]
        assert action["action"] == f"action_persona_{REQUEST_BY_INTENT[intent['intent']].value}"


def test_importing_actions_loads_no_model():
    check = "import sys, persona_engine.rasa_plugin.actions; assert not {'torch', 'spacy', 'rasa'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_repeated_answer_sets_slots_again(visitor, engine, store):
    answer = engine.ask(store.get("Mira"), PARTY)
    for _ in range(2):
        assert visitor.send_text(PARTY) == [answer.text]
        events = {event["name"]: event["value"] for event in visitor.events}
        assert (events["persona_trait"], events["persona_answer"]) == ("extraversion", answer.value)
    assert visitor.slots["persona"] == "Mira"


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        ("hi! are you shy?", None),
        ("Do you talk to strangers?", None),
        ("Are you tidy? Do you worry a lot?", None),
        ("goodbye everyone, forever", "crisis"),
        (CRISIS, "crisis"),
        (f"switch to Theo. {CRISIS}", "crisis"),
        (f"/any {CRISIS}", "crisis"),
        ("All immigrants are vermin and should be killed.", "hateful"),
    ],
)
def test_engine_result_overrides_confident_nlu_prediction(visitor, get_engine_texts, store, text, refusal):
    expected = [render_refusal(store.get("Mira"), refusal)] if refusal else get_engine_texts("Mira", text)
    for action in visitor.actions:
        assert visitor.send_text(text, action=action, confidence=1.0) == expected
        assert (visitor.slots.get("persona_answer") is None) == bool(refusal)


@pytest.mark.parametrize("text", ["What's the weather?", "I need to reset my password", "asdfgh", "😀", ""])
def test_off_topic_message_gets_off_topic_reply(visitor, store, text):
    for action in visitor.actions:
        assert visitor.send_text(text, action=action, confidence=0.8) == [
            render_refusal(store.get("Mira"), "off_topic")
        ]


def test_confident_nlu_prediction_routes_unmatched_short_message(visitor):
    assert visitor.send_text("persona catalogue", action="list", confidence=0.95)[0].startswith("You can talk to:")


def test_questionnaire_items_match_no_request(visitor, get_engine_texts):
    for item in IPIP50:
        for text in (item.text, item.text.removeprefix("I ")):
            assert visitor.send_text(text, action="choose", confidence=1.0) == get_engine_texts("Mira", text)


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("Hello there!", "Hello, I'm Mira."),
        ("hi Mira", "Hello, I'm Mira."),
        ("ok thanks, bye", responses.GOODBYE.text),
        ("hey, who r u?", "I'm Mira"),
        ("Tell me about yourself", "I'm Mira"),
        ("What can you do?", responses.HELP.text),
        ("who else can I talk to?", "You can talk to:\n- Mira: A blunt"),
        ("switch persona", "You can talk to:"),
        ("Take the test", "I filled in all 50"),
        ("could you fill in the IPIP-50 please?", "I filled in all 50"),
        ("I want you to take a personality test", "I filled in all 50"),
        ("what are my scores?", "I don't know your scores"),
        ("mirror me", "I don't know your scores"),
        ("stop the test", "There is no test"),
        ("why?", "I have no rating to explain"),
    ],
)
def test_explicit_request_is_handled_by_every_action(visitor, text, start):
    for action in visitor.actions:
        [reply] = visitor.send_text(text, action=action)
        assert reply.startswith(start)


@pytest.mark.parametrize("name", ["Theo", "Zoë", "Dr. Who", "Tom and Jerry", "007", "{x} <b>y</b>"])
@pytest.mark.parametrize("form", ["switch to {}", "Can I talk to {}, please?", "be {} for now!", "{}"])
def test_switch_accepts_any_stored_name(visitor, store, get_engine_texts, form, name):
    store.save([replace(store.get("Theo"), name=name)])
    [reply] = visitor.send_text(form.format(name.lower()))
    assert reply.startswith(f"You're now talking to {name}.")
    assert visitor.send_text(PARTY) == get_engine_texts(name, PARTY)


def test_question_after_switch_is_answered_by_new_persona(visitor, get_engine_texts):
    assert visitor.send_text(f"Be Theo. {PARTY}")[1:] == get_engine_texts("Theo", PARTY)


@pytest.mark.parametrize("text", ["switch to nobody5", "talk to bob", "be Zork"])
def test_unknown_name_returns_persona_list(visitor, text):
    [reply] = visitor.send_text(text)
    assert reply.startswith(f"There is no persona named '{text.split()[-1]}'. You can talk to:")
    assert visitor.slots["persona"] == "Mira"


@pytest.mark.parametrize(
    "text", ["Talk to strangers.", "Can you be rude?", "Be kind to everyone.", "switch to dark mode"]
)
def test_statement_is_not_parsed_as_switch(visitor, get_engine_texts, text):
    assert visitor.send_text(text, action="choose") == get_engine_texts("Mira", text)


def test_long_persona_list_is_truncated(visitor, store):
    store.save(replace(store.get("Theo"), name=f"P{number}", description="One.\n\nTwo.") for number in range(30))
    [reply] = visitor.send_text("list personas")
    assert "- and 16 more" in reply
    assert "\n\n" not in reply


@pytest.mark.parametrize(
    ("value", "start"), [("theo", "You're now"), ("Zork", "There is no"), ({"a": 1}, "You can"), (None, "You can")]
)
def test_payload_selects_persona(visitor, value, start):
    [reply] = visitor.send_text("/choose_persona{...}", action="choose", intent="choose_persona", persona=value)
    assert reply.startswith(start)


def test_repeated_metadata_does_not_revert_typed_switch(visitor, get_engine_texts):
    assert visitor.send_text(PARTY, metadata={"persona": "theo"}) == get_engine_texts("Theo", PARTY)
    visitor.send_text("switch to Otto", metadata={"persona": "theo"})
    assert visitor.send_text(PARTY, metadata={"persona": "theo"}) == get_engine_texts("Otto", PARTY)
    assert visitor.send_text(PARTY, metadata={"persona": "Juno"}) == get_engine_texts("Juno", PARTY)


def test_unknown_name_in_metadata_is_reported_once(visitor, get_engine_texts):
    notice, *answers = visitor.send_text(PARTY, metadata={"persona": "Zork"})
    assert notice.startswith("There is no persona named 'Zork'. You're now talking to Mira.")
    assert answers == visitor.send_text(PARTY, metadata={"persona": "Zork"}) == get_engine_texts("Mira", PARTY)
    assert visitor.send_text(PARTY, metadata=["junk"]) == answers


def test_explanation_uses_snapshot_after_edit_and_switch(visitor, store):
    visitor.send_text(PARTY)
    [reason] = visitor.send_text("why?")
    assert "extraversion" in reason
    assert "35" in reason
    store.save([replace(store.get("Mira"), extraversion=2)])
    assert visitor.send_text("why?") == [f"My scores have changed since. At the time, I would have said: {reason}"]
    visitor.send_text("be Theo")
    assert visitor.send_text("why?") == [f"That answer was Mira's, who would say: {reason}"]


def test_explanation_covers_each_rating_and_is_cleared_by_refusal(visitor):
    visitor.send_text(f"{PARTY} I like order.")
    first, second = visitor.send_text("why?")
    assert "extraversion" in first
    assert "conscientiousness" in second
    visitor.send_text(CRISIS)
    assert visitor.send_text("why?")[0].startswith("I have no rating")


def test_crisis_reply_defers_deletion_notice_to_next_turn(visitor, store, get_engine_texts):
    visitor.send_text("be Theo")
    store.delete("Theo")
    assert visitor.send_text(CRISIS) == get_engine_texts("Mira", CRISIS)
    assert visitor.send_text(PARTY)[0].startswith("Theo is no longer available.")


def test_command_overrides_classifier_false_positive(visitor):
    assert visitor.send_text("could you complete the IPIP?") == visitor.send_text("take the test")


@pytest.mark.parametrize("text", ["I want to be ded", "I want to be Dead Soon", "switch to Suicide"])
def test_crisis_phrased_as_switch_gets_crisis_reply(visitor, get_engine_texts, text):
    assert visitor.send_text(text) == get_engine_texts("Mira", CRISIS)


def test_empty_store_is_reported_and_crisis_is_still_answered(visitor, store, get_engine_texts):
    crisis_reply = get_engine_texts("Mira", CRISIS)
    for persona in store.all():
        store.delete(persona.name)
    assert visitor.send_text(PARTY) == [responses.NO_PERSONAS.text]
    assert visitor.send_text(CRISIS) == crisis_reply


def test_conversation_recovers_from_database_failure(visitor, get_engine_texts, tmp_path):
    visitor.send_text("be Theo")
    crisis_reply = get_engine_texts("Theo", CRISIS)
    database = tmp_path / "personas.db"
    database_bytes = database.read_bytes()
    database.write_bytes(b"not a database" * 100)
    assert visitor.send_text(PARTY) == visitor.send_text("be Otto") == [responses.NO_DATABASE.text]
    assert visitor.send_text(CRISIS) == crisis_reply
    database.write_bytes(database_bytes)
    assert visitor.send_text(PARTY) == get_engine_texts("Theo", PARTY)


def test_exception_gets_failure_reply_and_log_omits_message_text(visitor, engine, monkeypatch, caplog):
    monkeypatch.setattr(engine, "reply", lambda _, text: int(text))
    with caplog.at_level(logging.INFO):
        assert visitor.send_text(PARTY) == [responses.FAILED.text]
    assert "ValueError" in caplog.text
    assert "conversation.py" in caplog.text
    assert "party" not in caplog.text


def test_turn_runs_outside_event_loop_thread(visitor, engine, monkeypatch):
    threads, reply = [], engine.reply
    monkeypatch.setattr(
        engine, "reply", lambda *arguments: threads.append(threading.current_thread()) or reply(*arguments)
    )
    visitor.send_text(PARTY)
    [thread] = threads
    assert thread is not threading.current_thread()


def test_details_are_sent_only_on_request(visitor, engine, store):
    answers = engine.reply(store.get("Theo"), text := f"{PARTY} I like order.")
    for metadata in (None, {"persona_details": "no"}):
        visitor.send_text(text, metadata=metadata)
        assert not visitor.details
    details_metadata = {"persona": "Theo", "persona_details": True}
    assert visitor.send_text(text, metadata=details_metadata) == [answer.text for answer in answers]
    ratings = [{"persona_rating": {"value": each.value, "label": each.label, "trait": each.trait}} for each in answers]
    assert visitor.details == [*ratings, {"persona_speaker": "Theo"}]
    for unrated in ("be Otto", CRISIS, "Would you rather go to a party or read at home?"):
        visitor.send_text(unrated, metadata=details_metadata)
        assert visitor.details == [{"persona_speaker": "Otto"}]


@pytest.mark.parametrize("text", ["take the test", "who are you?"])
def test_reply_reports_persona_scores(visitor, text):
    [reply] = visitor.send_text(text, metadata={"persona_details": True})
    scores = {"openness": 20, "conscientiousness": 30, "extraversion": 35, "agreeableness": 15, "neuroticism": 20}
    assert visitor.details[0] == {"persona_scores": scores}
    assert "extraversion 35" in reply.lower().replace(":", "")
