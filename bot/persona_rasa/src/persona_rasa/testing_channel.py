"""The input channel of `persona test`. It returns a turn's events and the errors of its failed actions."""

import json
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from http import HTTPStatus
from logging import LogRecord
from typing import Any

from rasa.core.agent import Agent
from rasa.core.channels.channel import CollectingOutputChannel, InputChannel, UserMessage
from rasa.shared.core.events import SlotSet
from rasa.utils.endpoints import ClientResponseError, EndpointConfig
from sanic import Blueprint, HTTPResponse, Request, response
from typing_extensions import override

from persona_rasa.errors import capture_action_errors, raise_store_failures

CHANNEL_NAME = "persona_test"


class _RecordingEndpoint(EndpointConfig):
    """Records failed action calls. Rasa only logs a warning if a slot extraction or validation action fails."""

    def __init__(self, endpoint: EndpointConfig) -> None:
        self.__dict__.update(vars(endpoint))
        self.errors_by_sender: dict[str, list[str]] = defaultdict(list)

    @override
    async def request(self, *arguments: Any, **options: Any) -> Any:
        call = options["json"]
        try:
            return await super().request(*arguments, **options)
        except Exception as error:
            # Status 400 is an `ActionExecutionRejection`, with which a form declines a message.
            if not (isinstance(error, ClientResponseError) and error.status == HTTPStatus.BAD_REQUEST):
                message = f"{call['next_action']} failed: {_describe_error(error)}"
                self.errors_by_sender[call["sender_id"]].append(message)
            raise


class TestChannel(InputChannel):
    @classmethod
    @override
    def name(cls) -> str:
        return CHANNEL_NAME

    @override
    def blueprint(self, on_new_message: Callable[[UserMessage], Awaitable[Any]]) -> Blueprint:
        blueprint = Blueprint(CHANNEL_NAME)

        @blueprint.post("/turn")
        async def handle_turn(request: Request) -> HTTPResponse:
            return response.json(await _run_turn(request.app.ctx.agent, **json.loads(request.body)), dumps=json.dumps)

        return blueprint


async def _run_turn(
    agent: Agent, sender: str, text: str | None, metadata: dict[str, Any], slots: dict[str, Any]
) -> dict[str, Any]:
    """Handle `text`. If `text` is None, start the session and set `slots` instead."""
    processor = agent.processor
    if not isinstance(processor.action_endpoint, _RecordingEndpoint):
        processor.action_endpoint = _RecordingEndpoint(processor.action_endpoint)
    output = CollectingOutputChannel()
    message = UserMessage(text, output, sender, input_channel=CHANNEL_NAME, metadata=metadata)
    fatal_errors = []
    with capture_action_errors() as error_records:
        async with raise_store_failures():
            try:
                if text is None:
                    tracker = await processor.fetch_tracker_with_initial_session(sender, output, metadata)
                    tracker.update_with_events([SlotSet(*slot) for slot in slots.items()], agent.domain)
                    await processor.save_tracker(tracker)
                else:
                    await agent.handle_message(message)
            except Exception as error:
                fatal_errors.append(f"Rasa could not handle the message: {_describe_error(error)}")
            tracker = await agent.tracker_store.retrieve_full_tracker(sender)
    # The log records cover failures inside Rasa, such as an action response that it cannot parse.
    errors = processor.action_endpoint.errors_by_sender.pop(sender, None) or list(map(_describe_record, error_records))
    if fatal_errors:
        return {"events": [], "errors": errors + fatal_errors}
    events = [event.as_dict() for event in tracker.events]
    start = next((index + 1 for index, event in enumerate(events) if event.get("message_id") == message.message_id), 0)
    return {
        "events": events[start:],
        "intent": events[start - 1]["parse_data"]["intent"].get("name") if start else None,
        "slots": tracker.current_slot_values(),
        "errors": errors,
    }


def _describe_record(record: LogRecord) -> str:
    first_sentence = record.getMessage().partition(".")[0]
    return f"{first_sentence}: {_describe_error(record.exc_info[1])}" if record.exc_info else first_sentence


def _describe_error(error: BaseException | None) -> str:
    if isinstance(error, ClientResponseError):
        with suppress(ValueError, KeyError, TypeError):
            return str(json.loads(error.text)["error"])
    first_line = str(error).partition("\n")[0]
    return f"{type(error).__name__}: {first_line}"
