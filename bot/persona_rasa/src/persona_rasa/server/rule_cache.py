"""Caches the rule policy's predictions if every rule maps one intent to its actions, as in the ready-made bot.

Rasa's rule policy replays the conversation three times per turn. Single-turn rules depend only on the current turn,
so a prediction is valid for every turn with the same intent and actions.
"""

import json
from collections.abc import Hashable, Mapping
from copy import copy
from typing import Any

from rasa.core.policies.policy import PolicyPrediction
from rasa.core.policies.rule_policy import RULES, RulePolicy
from rasa.shared.core.constants import ACTION_LISTEN_NAME, PREVIOUS_ACTION, USER
from rasa.shared.core.events import ActionExecuted, BotUttered, DefinePrevUserUtteredFeaturization, SlotSet, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.constants import ACTION_NAME, INTENT

_MAX_CACHE_SIZE = 1000


def build_replacement_nodes(nodes: Mapping[str, Any]) -> dict[str, "_CachingPolicyNode"]:
    """Return a caching replacement for each rule policy node that has only single-turn rules."""
    return {
        name: _CachingPolicyNode(name, node)
        for name, node in nodes.items()
        if type(node._component) is RulePolicy and all(map(_is_single_turn_rule, node._component.lookup[RULES]))
    }


def _is_single_turn_rule(rule: str) -> bool:
    """Return whether `rule` starts at its only user message, and names no slot, entity, text or form."""
    states = json.loads(rule)
    shapes = [{part: list(features) for part, features in state.items()} for state in states]
    if any(shape != {PREVIOUS_ACTION: [ACTION_NAME], USER: [INTENT]} for shape in shapes):
        return False
    first, *later = (state[PREVIOUS_ACTION][ACTION_NAME] for state in states)
    return first == ACTION_LISTEN_NAME and ACTION_LISTEN_NAME not in later


class _CachingPolicyNode:
    def __init__(self, name: str, node: Any) -> None:
        self._name, self._node = name, node
        self._predictions: dict[Hashable, PolicyPrediction] = {}

    def __call__(self, *sources: tuple[str, Any]) -> tuple[str, PolicyPrediction]:
        key = _get_cache_key(dict(sources)[self._node._inputs["tracker"]])
        if key is None:
            return self._node(*sources)
        if key not in self._predictions:
            if len(self._predictions) >= _MAX_CACHE_SIZE:
                self._predictions.clear()
            _, self._predictions[key] = self._node(*sources)
        prediction = copy(self._predictions[key])
        prediction.events = []  # Rasa mutates this list. Outside a form, the policy leaves it empty
        return self._name, prediction


def _get_cache_key(tracker: DialogueStateTracker) -> Hashable | None:
    """Return the current turn's intent and actions, or None in a form or after an event that reverts history."""
    if tracker.active_loop_name:
        return None
    steps: list[Hashable] = []
    for event in reversed(tracker.events):
        if type(event) is ActionExecuted:
            if event.action_name == ACTION_LISTEN_NAME:
                return tuple(steps) if steps and isinstance(steps[-1], tuple) else None
            steps.append(event.action_name)
        elif type(event) is UserUttered:
            steps.append((event.intent_name, event.use_text_for_featurization))
        elif type(event) not in (SlotSet, BotUttered, DefinePrevUserUtteredFeaturization):
            return None
    return None
