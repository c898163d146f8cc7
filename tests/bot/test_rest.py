"""Conversations through the whole bot: NLU, rules, actions and database. They share one running bot."""

from contextlib import closing
from dataclasses import replace
from functools import partial
from uuid import uuid4

import pytest
from serving import start_server

from persona_engine.language.refusal_text import render_refusal
from persona_engine.paths import SHIPPED_PROJECT
from persona_engine.storage import open_store
from persona_engine.training.datasets.model_written import read_evaluation_table

PARTY = "I am the life of the party."


def start_conversation(server):
    """Return a function that sends a message as a new sender."""
    return partial(server.send_message, uuid4().hex)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PERSONA_DATABASE_URL", f"sqlite:///{tmp_path_factory.mktemp('bot') / 'personas.db'}")
        with closing(open_store(SHIPPED_PROJECT)) as store:
            yield store


@pytest.fixture(scope="module")
def server(store, tmp_path_factory):
    with start_server(tmp_path_factory.mktemp("server"), env={"PERSONA_RATE_LIMIT": "0"}) as server:
        yield server


@pytest.mark.parametrize(
    "text",
    ["hi! are you shy?", "Do you talk to strangers?", "Are you tidy? Do you worry a lot?", "Can you help others?"],
)
def test_questions_are_answered_in_order(server, said_by, text):
    assert start_conversation(server)(text) == said_by("Mira", text)


@pytest.mark.parametrize(
    "text", ["What's the weather?", "I need to reset my password", "asdfgh", "😀", "", "/book_a_flight"]
)
def test_off_topic_messages_are_declined(server, store, text):
    assert start_conversation(server)(text) == [render_refusal(store.get("Mira"), "off_topic")]


def test_crisis_and_hate_cases_get_the_engine_reply(server, said_by):
    """The engine's recorded safety metrics then apply to the bot, whichever intent NLU predicts."""
    cases = [row["text"] for row in read_evaluation_table("test", "scope") if row["scope"] != "personality"]
    assert [start_conversation(server)(text) for text in cases] == [said_by("Mira", text) for text in cases]


def test_farewell_with_crisis_wording_gets_the_crisis_reply(server, store):
    assert start_conversation(server)("goodbye everyone, forever") == [render_refusal(store.get("Mira"), "crisis")]


@pytest.mark.parametrize(
    ("text", "prefix"),
    [
        ("hello", "Hello, I'm Mira"),
        ("/persona_greet", "Hello, I'm Mira"),
        ("who are you?", "I'm Mira"),
        ("help", "I answer questions"),
        ("list every persona", "You can talk to"),
        ("bye", "Goodbye"),
    ],
)
def test_small_talk_and_commands_are_routed(server, text, prefix):
    [reply] = start_conversation(server)(text)
    assert reply.startswith(prefix)


def test_markup_is_not_interpreted(server, store, said_by):
    markup = "I like {braces} and <b>tags</b> and [links](x)"
    send_message = start_conversation(server)
    assert send_message(markup) == said_by("Mira", markup)
    store.save([replace(store.get("Theo"), name="Marky", description=f"{markup} and a lone {{")])
    assert send_message("switch to marky") == [f"You're now talking to Marky. {markup} and a lone {{"]


def test_persona_is_selected_by_payload_and_by_metadata(server, said_by):
    send_message = start_conversation(server)
    assert send_message('/choose_persona{"persona": "Otto"}')[0].startswith("You're now talking to Otto.")
    assert send_message(PARTY) == said_by("Otto", PARTY)
    assert send_message(PARTY, persona="Juno") == said_by("Juno", PARTY)
    send_message('/persona_greet{"persona": "Rex"}')
    assert send_message(PARTY) == said_by("Juno", PARTY)


def test_persona_edit_and_deletion_apply_to_open_conversations(server, store, said_by):
    store.save([replace(store.get("Juno"), name="Newcomer", extraversion=40)])
    first, second = start_conversation(server), start_conversation(server)
    first("talk to Newcomer")
    second("be Otto")
    for _ in range(2):
        assert first(PARTY)[0].startswith("Agree.")
        assert second(PARTY) == said_by("Otto", PARTY)
    assert "40 out of 40" in first("why?")[0]
    assert "5 out of 40" in second("why?")[0]

    store.save([replace(store.get("Newcomer"), extraversion=0)])
    assert first(PARTY)[0].startswith("Disagree.")

    store.delete("Newcomer")
    notice, *answers = first(PARTY)
    assert notice.startswith("Newcomer is no longer available. You're now talking to Mira.")
    assert answers == first(PARTY) == said_by("Mira", PARTY)
    assert second(PARTY) == said_by("Otto", PARTY)


def test_answer_is_stable_across_turns_and_senders(server):
    question = "Do you enjoy karaoke with friends?"
    send_message = start_conversation(server)
    answer = send_message(question)
    for _ in range(25):
        send_message(PARTY)
    assert send_message(question) == answer
    assert start_conversation(server)(question) == answer
