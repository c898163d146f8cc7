"""Reads the latest message from Rasa's tracker. Its entities and metadata are client input, and can be any JSON."""

import re
from typing import Any

from rasa_sdk import Tracker

from persona_engine.dialogue.messages import ItemResponse, Message
from persona_engine.language.requests import Request
from persona_engine.storage.names import MAX_NAME_LENGTH

# Mirrors data/rules.yml.
REQUEST_BY_INTENT = {
    **{f"persona_{request}": request for request in Request},
    "persona_question": Request.ANSWER,
    "persona_why": Request.EXPLAIN,
    "choose_persona": Request.CHOOSE,
    "persona_who": Request.INTRODUCE,
}

_PAYLOAD = re.compile(r"/(\w+)(?:\{.*\})?", re.DOTALL)
# A truncated name must match no persona, and a decomposed accented letter takes several code points.
_MAX_STORED_NAME_LENGTH = MAX_NAME_LENGTH * 4


def get_intent(tracker: Tracker) -> dict[str, Any]:
    return tracker.latest_message.get("intent") or {}


def get_channel_and_metadata(tracker: Tracker) -> tuple[str | None, dict[str, Any]]:
    event: dict[str, Any] = next((event for event in reversed(tracker.events) if event.get("event") == "user"), {})
    metadata = event.get("metadata")
    return event.get("input_channel"), metadata if isinstance(metadata, dict) else {}


def read_message(tracker: Tracker, predicted_request: Request, metadata: dict[str, Any]) -> Message:
    text, intent = tracker.latest_message.get("text") or "", get_intent(tracker)
    payload = _PAYLOAD.fullmatch(text)
    is_payload = payload is not None and payload[1] == intent.get("name")
    name, item_number, value = (
        next(tracker.get_latest_entity_values(entity), None) for entity in ("persona", "persona_item", "persona_value")
    )
    is_item_response = is_payload and predicted_request is Request.TEST and item_number is not None
    return Message(
        text,
        predicted_request=predicted_request,
        confidence=intent.get("confidence") or 0.0,
        is_payload=is_payload,
        payload_persona_name=_parse_name(name),
        metadata_persona_name=_parse_name(metadata.get("persona")),
        item_response=ItemResponse(item_number, value) if is_item_response else None,
    )


def _parse_name(value: object) -> str | None:
    """Truncate the name, since it may be stored in a slot."""
    return str(value).strip()[:_MAX_STORED_NAME_LENGTH] or None if isinstance(value, str | int) else None
