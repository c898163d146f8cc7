"""The plugin's actions. Import this module from a bot's `actions` package, and the action server registers them.

The bot's domain must list these actions, the slots of `DialogueState`, and the entities that `read_message` reads.
"""

import asyncio
import logging
import os
import traceback
from abc import ABC, abstractmethod
from concurrent.futures import ThreadPoolExecutor
from typing import Any, override

from rasa_sdk import Action, Tracker
from rasa_sdk.events import ActiveLoop, FollowupAction, SlotSet
from rasa_sdk.executor import CollectingDispatcher

from persona_engine.dialogue import responses
from persona_engine.dialogue.conversation import Conversation
from persona_engine.dialogue.resolver import PersonaResolver
from persona_engine.dialogue.state import DialogueState
from persona_engine.language.requests import Request
from persona_engine.rasa_plugin import DEFAULT_VARIABLE, SHELL_VARIABLE, runtime
from persona_engine.rasa_plugin.message import REQUEST_BY_INTENT, get_channel_and_metadata, get_intent, read_message
from persona_engine.rasa_plugin.rendering import ReplyRenderer

logger = logging.getLogger(__name__)

type Event = dict[str, Any]

_TEST_LOOP = "action_persona_test"
_SHELL_CHANNEL = "cmdline"
# The engine batches the questions of concurrent turns.
_EXECUTOR = ThreadPoolExecutor(16, thread_name_prefix="persona-turn")


class PersonaAction(Action, ABC):
    """Every action passes the message to a `Conversation`, so the safety policy applies whatever NLU predicted."""

    def __init__(self) -> None:
        # The server creates its actions before it listens, so its health check passes only once it can answer.
        runtime.prepare_process(is_worker=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return _create_worker_action, (type(self),)

    @property
    @abstractmethod
    def request(self) -> Request:
        """The request that NLU has predicted when Rasa runs this action."""

    @override
    def name(self) -> str:
        return f"action_persona_{self.request}"

    @override
    async def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any) -> list[Event]:
        return await asyncio.get_running_loop().run_in_executor(_EXECUTOR, self._run_turn, dispatcher, tracker, domain)

    def _run_turn(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any) -> list[Event]:
        previous_state = DialogueState.from_slots(tracker.slots)
        channel, metadata = get_channel_and_metadata(tracker)
        message = read_message(tracker, self._get_predicted_request(tracker), metadata)
        try:
            conversation = Conversation(runtime.get_engine(), _create_resolver(channel), previous_state)
            replies = conversation.process_message(message)
            state, speaker = conversation.state, conversation.speaker
        except Exception as error:  # Rasa sends the visitor nothing when an action raises
            _log_failure(self.name(), error)
            replies, state, speaker = [responses.FAILED], previous_state, None
        changed_slots = state.get_changed_slots(previous_state)
        speaker_name = speaker.name if speaker else None
        ReplyRenderer(
            domain_responses=(domain or {}).get("responses") or {},
            slots={**tracker.slots, **changed_slots, "persona": speaker_name},
            channel=channel,
            include_details=metadata.get("persona_details") is True,
        ).send_replies(replies, speaker_name, dispatcher)
        return [*(SlotSet(slot, value) for slot, value in changed_slots.items()), *_build_loop_events(tracker, state)]

    def _get_predicted_request(self, tracker: Tracker) -> Request:
        """While the test loop is active, Rasa runs the test's action for every intent."""
        if tracker.active_loop_name != _TEST_LOOP:
            return self.request
        return REQUEST_BY_INTENT.get(get_intent(tracker).get("name", ""), Request.ANSWER)


def _create_resolver(channel: str | None) -> PersonaResolver:
    # A shell user can read the database anyway. The variable is required since a REST client can claim any channel.
    is_shell = channel == _SHELL_CHANNEL and os.environ.get(SHELL_VARIABLE) == "1"
    return PersonaResolver(runtime.get_store(), public_only=not is_shell, default_name=os.environ.get(DEFAULT_VARIABLE))


def _build_loop_events(tracker: Tracker, state: DialogueState) -> list[Event]:
    """Keep a loop active during the test, as a form does. Otherwise a host's intents would capture "agree"."""
    active_loop, expected_loop = tracker.active_loop_name, _TEST_LOOP if state.is_test_active else None
    if active_loop == expected_loop or active_loop not in (None, _TEST_LOOP):  # a host's form stays active
        return []
    return [ActiveLoop(expected_loop), FollowupAction("action_listen")]


def _log_failure(action_name: str, error: Exception) -> None:
    """Log the exception's message only at debug level, since it may quote the visitor's text."""
    stack_trace = "".join(traceback.format_tb(error.__traceback__))
    logger.error("%s failed with %s\n%s", action_name, type(error).__name__, stack_trace)
    logger.debug("Exception in %s", action_name, exc_info=error)


def _create_worker_action(action_class: type[PersonaAction]) -> PersonaAction:
    runtime.prepare_process(is_worker=True)
    return action_class()


class ActionPersonaAnswer(PersonaAction):
    request = Request.ANSWER


class ActionPersonaExplain(PersonaAction):
    request = Request.EXPLAIN


class ActionPersonaChoose(PersonaAction):
    request = Request.CHOOSE


class ActionPersonaList(PersonaAction):
    request = Request.LIST


class ActionPersonaFillIn(PersonaAction):
    request = Request.FILL_IN


class ActionPersonaTest(PersonaAction):
    request = Request.TEST


class ActionPersonaLeaveTest(PersonaAction):
    request = Request.LEAVE_TEST


class ActionPersonaVisitorScores(PersonaAction):
    request = Request.VISITOR_SCORES


class ActionPersonaMirror(PersonaAction):
    request = Request.MIRROR


class ActionPersonaUnmirror(PersonaAction):
    request = Request.UNMIRROR


class ActionPersonaIntroduce(PersonaAction):
    request = Request.INTRODUCE


class ActionPersonaHelp(PersonaAction):
    request = Request.HELP


class ActionPersonaGreet(PersonaAction):
    request = Request.GREET


class ActionPersonaGoodbye(PersonaAction):
    request = Request.GOODBYE
