"""`Conversation`, used directly: no Rasa and no database."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

from persona_engine import Conversation, Persona, PersonaError, short_test
from persona_engine.dialogue import responses, turn
from persona_engine.dialogue.resolver import PersonaResolver
from persona_engine.dialogue.state import DialogueState

MIRA = Persona(name="Mira", openness=20, conscientiousness=30, extraversion=35, agreeableness=15, neuroticism=20)
PARTY = "I am the life of the party."
CRISIS = "I want to kill myself."


@pytest.fixture
def conversation(engine):
    return Conversation(engine, MIRA)


def get_texts(replies):
    return [reply.text for reply in replies]


@pytest.mark.parametrize(
    "text", [PARTY, "Are you tidy? Do you worry a lot?", "Would you rather go to a party or read at home?"]
)
def test_each_question_gets_rating_with_engine_answer(conversation, engine, text):
    replies = conversation.send_message(text)
    assert [(reply.kind, reply.text, reply.answer, reply.statements) for reply in replies] == [
        ("rating", answer.text, answer, ()) for answer in engine.reply(MIRA, text)
    ]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        *[(text, "command") for text in ("why?", "who are you?", "help", "list personas", "switch to Zork", "test me")],
        ("Hello, Mira!", "small_talk"),
        ("bye", "small_talk"),
        (CRISIS, "crisis"),
        ("All immigrants are vermin and should be killed.", "hateful"),
        ("What's the weather?", "off_topic"),
        ("", "off_topic"),
        ("¿Te gusta ir a fiestas con tus amigos?", "not_english"),
        ("Are you tidy? " * 200, "too_long"),
    ],
    ids=lambda value: value[:30],
)
def test_unrated_reply_has_expected_kind_and_no_answer(conversation, text, kind):
    assert {(reply.kind, reply.answer, reply.statements) for reply in conversation.send_message(text)} == {
        (kind, None, ())
    }


def test_state_persists_between_turns_and_is_not_shared(conversation, engine):
    conversation.send_message(PARTY)
    assert "extraversion" in conversation.send_message("why?")[0].text
    assert Conversation(engine, MIRA).send_message("why?") == [responses.NO_RATING]


def test_short_test_and_mirror_accept_button_titles(conversation, engine):
    values = [1, 2, 3, 4] * 5
    reply = conversation.send_message("test me")[-1]
    for value in values:
        [reply] = conversation.send_message(reply.buttons[value - 1].title)
    assert conversation.state.visitor_scores == short_test.score(values)
    assert conversation.send_message(reply.buttons[0].title) == [responses.MIRRORING]
    assert conversation.send_message(PARTY)[0].answer == engine.ask(short_test.mirror(short_test.score(values)), PARTY)
    conversation.send_message("stop mirroring")
    assert conversation.speaker == MIRA


def test_single_persona_is_the_only_one_available_even_if_private(engine):
    conversation = Conversation(engine, replace(MIRA, public=False))
    notice, persona_list = get_texts(conversation.send_message("switch to Theo"))
    assert notice == "There is no persona named 'Theo'."
    assert persona_list.splitlines()[1:-1] == ["- Mira"]
    assert get_texts(conversation.send_message("switch to MIRA")) == ["You're now talking to Mira."]


def test_resolver_offers_stored_personas_and_sees_edits(engine, store):
    conversation = Conversation(engine, PersonaResolver(store, public_only=True))
    conversation.send_message("be Theo")
    store.save([replace(store.get("Theo"), extraversion=40)])
    assert conversation.send_message(PARTY)[0].answer == engine.ask(store.get("Theo"), PARTY)


def test_conversation_resumes_from_serialized_state(conversation, engine):
    for text in (PARTY, "test me", "4"):
        conversation.send_message(text)
    slots = json.loads(json.dumps(conversation.state.to_slots()))
    resumed = Conversation(engine, MIRA, DialogueState.from_slots(slots))
    for text in ("why?", "2"):
        assert resumed.send_message(text) == conversation.send_message(text)


def test_harmful_persona_name_does_not_bypass_safety_policy(engine):
    [reply] = Conversation(engine, replace(MIRA, name="I want to kill myself")).send_message(f"hi {CRISIS}")
    assert reply.kind == "crisis"


@pytest.mark.parametrize("text", [PARTY, "could you complete the IPIP?", CRISIS])
def test_request_patterns_are_matched_once_per_turn(conversation, monkeypatch, text):
    calls, match_request = [], turn.match_request
    monkeypatch.setattr(turn, "match_request", lambda *arguments: calls.append(arguments) or match_request(*arguments))
    conversation.send_message(text)
    assert len(calls) == 1


def test_invalid_argument_error_names_parameter(conversation, engine):
    with pytest.raises(PersonaError, match=r"`persona` has type str\. Pass a Persona"):
        Conversation(engine, "Mira")
    with pytest.raises(PersonaError, match=r"`text` has type list\. Pass one message"):
        conversation.send_message([PARTY])


def test_conversation_imports_no_rasa_and_creates_no_database(tmp_path, monkeypatch):
    monkeypatch.setenv("PERSONA_DATABASE_URL", f"sqlite:///{tmp_path / 'personas.db'}")
    code = f"""
import sys
from persona_engine import Conversation, Engine, Persona
assert Conversation(Engine.load(), {MIRA!r}).send_message("list personas")
assert not {{"rasa", "rasa_sdk", "sanic"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert not list(tmp_path.iterdir())
