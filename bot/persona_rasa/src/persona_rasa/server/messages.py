"""Parses and validates a web client's input into a Rasa `UserMessage`. Invalid input raises `RequestError`."""

import json
from http import HTTPStatus
from typing import Any

from rasa.core.channels.channel import OutputChannel, UserMessage
from rasa.shared.core.constants import IS_EXTERNAL

from persona_rasa.server.limits import MAX_METADATA_BYTES, MAX_METADATA_DEPTH, MAX_SENDER_CHARACTERS, RequestError


def parse_object(content: Any, label: str) -> dict[str, Any]:
    """Parse text regardless of its content type, which Rasa's own widget omits. `label` names it in errors."""
    try:
        parsed = json.loads(content) if isinstance(content, str | bytes) else content
    except (ValueError, RecursionError):
        parsed = None
    if not isinstance(parsed, dict):
        raise RequestError(HTTPStatus.BAD_REQUEST, f"The {label} must be a JSON object.")
    return parsed


def parse_message(sender: Any, text: Any, metadata: Any, output: OutputChannel, channel: str) -> UserMessage:
    sender = parse_sender(sender)
    if not isinstance(text, str):
        raise RequestError(HTTPStatus.BAD_REQUEST, 'The request needs a "message", as text.')
    return UserMessage(text, output, sender, input_channel=channel, metadata=_parse_metadata(metadata))


def parse_sender(sender: Any) -> str:
    """Require a sender id. Rasa would put all clients that omit it into one conversation."""
    sender = str(sender) if type(sender) is int else sender
    if isinstance(sender, str) and sender.strip() and sender.isprintable() and len(sender) <= MAX_SENDER_CHARACTERS:
        return sender
    raise RequestError(
        HTTPStatus.BAD_REQUEST,
        f'The request needs a "sender": a random id for the conversation, of up to {MAX_SENDER_CHARACTERS} characters.',
    )


def _parse_metadata(content: Any) -> dict[str, Any]:
    metadata = parse_object(content or {}, "metadata")
    if not _is_within_depth(metadata, MAX_METADATA_DEPTH):
        raise RequestError(HTTPStatus.BAD_REQUEST, f"The metadata is nested more than {MAX_METADATA_DEPTH} deep.")
    try:
        size = len(json.dumps(metadata, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode())
    except (TypeError, ValueError):  # bytes from a socket, NaN, or a lone surrogate
        raise RequestError(HTTPStatus.BAD_REQUEST, "The metadata must be plain JSON.") from None
    if size > MAX_METADATA_BYTES:
        raise RequestError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"The metadata is over {MAX_METADATA_BYTES:,} bytes.")
    return {key: value for key, value in metadata.items() if key != IS_EXTERNAL}


def _is_within_depth(content: Any, depth: int) -> bool:
    if not isinstance(content, dict | list):
        return True
    children = content.values() if isinstance(content, dict) else content
    return depth > 0 and all(_is_within_depth(child, depth - 1) for child in children)
