"""Runs the actions in this process, with the real engine and a real database. `Visitor` simulates Rasa."""

import asyncio
import json
from contextlib import closing

import pytest
import yaml
from rasa_sdk import Tracker
from rasa_sdk.executor import CollectingDispatcher

from persona_engine.paths import SHIPPED_PROJECT
from persona_engine.rasa_plugin import runtime
from persona_engine.rasa_plugin.actions import PersonaAction
from persona_engine.storage import open_store

ACTIONS = {action.request.value: action for action in PersonaAction.__subclasses__()}
DOMAIN = yaml.safe_load((SHIPPED_PROJECT / "domain.yml").read_text())


class Visitor:
    actions = ACTIONS

    def __init__(self, channel="rest"):
        self.channel = channel
        self.domain = {**DOMAIN, "responses": {}}
        self.slots = dict.fromkeys(DOMAIN["slots"])
        self.loop = None
        self.events = []
        self.messages = []

    def send_text(self, text, action="answer", confidence=0.5, intent="any", metadata=None, **entities):
        extracted = [{"entity": name, "value": value} for name, value in entities.items() if value is not None]
        state = {
            "sender_id": "visitor",
            "slots": self.slots,
            "latest_message": {
                "text": text,
                "intent": {"name": intent, "confidence": confidence},
                "entities": extracted,
            },
            "events": [{"event": "user", "text": text, "metadata": metadata, "input_channel": self.channel}],
            "active_loop": {"name": self.loop} if self.loop else {},
        }
        dispatcher = CollectingDispatcher()
        instance = ACTIONS["test" if self.loop == "action_persona_test" else action]()
        events = asyncio.run(instance.run(dispatcher, Tracker.from_dict(state), self.domain))
        self.events, self.messages = json.loads(json.dumps([events, dispatcher.messages]))
        for event in self.events:
            if event["event"] == "slot":
                assert event["name"] in DOMAIN["slots"]
                self.slots[event["name"]] = event["value"]
            elif event["event"] == "active_loop":
                self.loop = event["name"]
        return [message["text"] for message in self.messages if message["text"]]

    def send_payload(self, payload, **options):
        intent, brace, entities = payload.removeprefix("/").partition("{")
        action = "choose" if intent == "choose_persona" else intent.removeprefix("persona_")
        return self.send_text(payload, action, 1.0, intent, **json.loads(brace + entities or "{}"), **options)

    @property
    def buttons(self):
        return {button["title"]: button["payload"] for message in self.messages for button in message["buttons"]}

    @property
    def details(self):
        return [message["custom"] for message in self.messages if message["custom"]]


@pytest.fixture
def store(tmp_path, monkeypatch):
    """The shipped personas in a temporary database."""
    monkeypatch.setenv("PERSONA_DATABASE_URL", f"sqlite:///{tmp_path / 'personas.db'}")
    monkeypatch.delenv("PERSONA_DEFAULT", raising=False)
    with closing(open_store(SHIPPED_PROJECT)) as store:
        yield store


@pytest.fixture
def get_engine_texts(engine, store):
    return lambda name, text: [answer.text for answer in engine.reply(store.get(name), text)]


@pytest.fixture
def create_visitor(engine, store, monkeypatch):
    monkeypatch.setattr(runtime, "get_engine", lambda: engine)
    monkeypatch.setattr(runtime, "get_store", lambda: store)
    return Visitor


@pytest.fixture
def visitor(create_visitor):
    return create_visitor()
