"""Rasa's message processor, optimized to skip work whose result is the same for every message."""

from graphlib import TopologicalSorter
from typing import Any

import rasa
from rasa.core.actions.action import Action, RemoteAction
from rasa.core.policies.policy import PolicyPrediction
from rasa.core.processor import MessageProcessor
from rasa.engine.runner.dask import DaskGraphRunner
from rasa.shared.core.domain import Domain
from rasa.shared.core.trackers import DialogueStateTracker, EventVerbosity
from typing_extensions import override

from persona_rasa.server import intent_classifier, rule_cache

_PERSONA_ACTION_PREFIX = "action_persona_"


class OptimizedProcessor(MessageProcessor):
    def __init__(self, loaded: MessageProcessor) -> None:
        """Copy the state of `loaded`, because Rasa's agent has no option for the processor class."""
        self.__dict__.update(vars(loaded))
        self.graph_runner = _CachedOrderRunner(loaded.graph_runner, loaded.model_metadata.nlu_target)

    @override
    def predict_next_with_tracker_if_should(self, tracker: DialogueStateTracker) -> tuple[Action, PolicyPrediction]:
        action, prediction = super().predict_next_with_tracker_if_should(tracker)
        if type(action) is RemoteAction and action.name().startswith(_PERSONA_ACTION_PREFIX):
            action = _TrustedAction(action.name(), action.action_endpoint)
        return action, prediction

    @override
    def _check_for_unseen_features(self, parse_data: dict[str, Any]) -> None:
        """Call Rasa's check only if it could warn, because it builds an empty domain on every call."""
        if parse_data["entities"] or parse_data["intent"]["name"] not in self.domain.intents:
            super()._check_for_unseen_features(parse_data)


class _TrustedAction(RemoteAction):
    """Skips schema validation, half of a turn's time. The persona actions build responses with the SDK's helpers."""

    @override
    def _validate_action_result(self, _result: dict[str, Any]) -> bool:
        return True

    @override
    def _action_call_format(self, tracker: DialogueStateTracker, domain: Domain) -> dict[str, Any]:
        """Send only the slots, the latest message and the domain's responses, which is all that these actions read."""
        state = tracker.current_state(EventVerbosity.NONE) | {"events": [tracker.latest_message.as_dict()]}
        return {
            "next_action": self.name(),
            "sender_id": tracker.sender_id,
            "tracker": state,
            "domain": {"responses": domain.responses},
            "version": rasa.__version__,
        }


class _CachedOrderRunner(DaskGraphRunner):
    """Caches the topological order of the nodes, which Dask recomputes three times per turn."""

    def __init__(self, loaded: DaskGraphRunner, nlu_target: str) -> None:
        self.__dict__.update(vars(loaded))
        self._execution_orders: dict[tuple[str, ...], list[str]] = {}
        nodes, schema = self._instantiated_nodes, self._graph_schema.nodes
        pipeline = {
            name: nodes[name] for name in self._get_execution_order([nlu_target]) if "messages" in schema[name].needs
        }
        self._nodes = (
            nodes | intent_classifier.build_replacement_nodes(pipeline) | rule_cache.build_replacement_nodes(nodes)
        )

    @override
    def run(self, inputs: dict[str, Any] | None = None, targets: list[str] | None = None) -> dict[str, Any]:
        results, targets = dict(inputs or {}), targets or self._graph_schema.target_names
        for name in self._get_execution_order(targets):
            needs = self._graph_schema.nodes[name].needs.values()
            _, results[name] = self._nodes[name](*((need, results[need]) for need in needs))
        return {target: results[target] for target in targets}

    def _get_execution_order(self, targets: list[str]) -> list[str]:
        if (key := tuple(targets)) not in self._execution_orders:
            nodes = self._graph_schema.minimal_graph_schema(targets).nodes
            order = TopologicalSorter({name: node.needs.values() for name, node in nodes.items()}).static_order()
            self._execution_orders[key] = [name for name in order if name in nodes]
        return self._execution_orders[key]
