"""The rule cache makes the same predictions as Rasa's rule policy."""

import random
from pathlib import Path

import pytest
import yaml
from persona_rasa.server.processor import OptimizedProcessor
from rasa.core.agent import Agent
from rasa.model_training import train_core
from rasa.shared.core import events
from rasa.shared.core.trackers import DialogueStateTracker

REPOSITORY_ROOT = Path(__file__).parents[3]
DOMAIN = {
    "intents": ["greet", "thank", "order", "chat"],
    "entities": ["dish"],
    "slots": {"is_known": {"type": "bool", "mappings": [{"type": "custom"}]}},
    "actions": ["action_a", "action_b", "action_c", "action_loop"],
}
GREET, THANK, ORDER = ({"intent": name} for name in DOMAIN["intents"][:3])
A, B, C = ({"action": name} for name in DOMAIN["actions"][:3])
SINGLE_TURN_RULES = [{"steps": [GREET, A]}, {"steps": [THANK, A, B]}]
INTERRUPTIONS = [
    events.UserUtteranceReverted,
    events.ActionReverted,
    events.Restarted,
    events.AllSlotsReset,
    lambda: events.SlotSet("is_known", True),
    lambda: events.BotUttered("Hello."),
    lambda: events.ActiveLoop("action_loop"),
    lambda: events.ActiveLoop(None),
    lambda: events.ActionExecuted("action_c"),
    lambda: events.ActionExecuted("action_listen"),
    lambda: events.UserUttered("hi", {"name": "greet"}),
    lambda: events.DefinePrevUserUtteredFeaturization(True),
]


@pytest.fixture
def create_processors(tmp_path):
    def train_processors(domain, rules):
        config = {"recipe": "default.v1", "assistant_id": "test", "policies": [{"name": "RulePolicy"}]}
        named = [{"rule": f"rule {number}", **rule} for number, rule in enumerate(rules)]
        for name, content in (("config", config), ("domain", domain), ("rules", {"rules": named})):
            (tmp_path / f"{name}.yml").write_text(yaml.safe_dump({"version": "3.1", **content}))
        stock = Agent.load(train_core("domain.yml", "config.yml", "rules.yml", "models")).processor
        return stock, OptimizedProcessor(stock)

    return train_processors


def has_rule_cache(stock, optimized):
    return optimized.graph_runner._nodes != stock.graph_runner._instantiated_nodes


def predict_action(processor, tracker):
    action, prediction = processor.predict_next_with_tracker_if_should(tracker.copy())
    return action.name(), vars(prediction) | {"events": [str(event) for event in prediction.events]}


@pytest.mark.parametrize(
    ("rules", "is_cacheable"),
    [
        (SINGLE_TURN_RULES, True),
        ([*SINGLE_TURN_RULES, {"condition": [{"slot_was_set": [{"is_known": True}]}], "steps": [ORDER, C]}], False),
        ([*SINGLE_TURN_RULES, {"steps": [ORDER | {"entities": ["dish"]}, C]}], False),
        ([*SINGLE_TURN_RULES, {"conversation_start": True, "steps": [ORDER, C]}], False),
        ([*SINGLE_TURN_RULES, {"steps": [C, B]}], False),
    ],
)
def test_predictions_match_rule_policy_on_random_conversations(create_processors, rules, is_cacheable):
    stock, optimized = create_processors(DOMAIN, rules)
    assert has_rule_cache(stock, optimized) == is_cacheable
    rng = random.Random(0)
    for _ in range(150 if is_cacheable else 20):
        tracker = DialogueStateTracker.from_events("visitor", [], stock.domain.slots)
        tracker.update(events.ActionExecuted("action_listen"))
        for _ in range(8):
            if tracker.latest_action_name == "action_listen":
                intent = rng.choice([*DOMAIN["intents"], "back", None])
                entities = rng.choice([[], [{"entity": "dish", "value": "soup"}]])
                tracker.update(events.UserUttered(rng.choice(["some words", ""]), {"name": intent}, entities))
            if rng.random() < 0.25:
                tracker.update(rng.choice(INTERRUPTIONS)())
            expected = predict_action(stock, tracker)
            assert predict_action(optimized, tracker) == expected
            tracker.update(events.ActionExecuted(expected[0]))


def test_ready_made_bot_uses_the_cache(create_processors):
    domain, rules = (yaml.safe_load((REPOSITORY_ROOT / name).read_text()) for name in ("domain.yml", "data/rules.yml"))
    assert has_rule_cache(*create_processors(domain, rules["rules"]))
