"""Rasa parses a message that starts with a slash as an intent with entities. Visitors may send only some of those."""

import json
import re
from collections.abc import Iterator
from typing import Any

_PERSONA_CHOICE = re.compile(r"/choose_persona\s*(\{.*\})?", re.DOTALL)
# Rasa prefixes its reminders with `EXTERNAL:`, and a host's actions may trust that prefix.
_PAYLOAD_PREFIX = re.compile(r"(?:[\s/]|EXTERNAL:)*")
_BARE_INTENT = re.compile(r"/\w+")
# The payloads that widgets and messaging apps send when a chat opens.
_GREETING_PAYLOADS = re.compile(r"/(?:get_?started|start|session_start|welcome|(?:persona_)?greet|hi)", re.IGNORECASE)
GREETING = "hello"


def is_payload(text: str) -> bool:
    return text.startswith(("/", "EXTERNAL:"))


def normalize_persona_choice(text: str) -> str | None:
    """Return a valid `/choose_persona` payload re-serialized, so that Rasa parses only what was validated, or None."""
    if not (choice := _PERSONA_CHOICE.fullmatch(text)):
        return None
    try:
        entities = json.loads(choice[1] or "{}")
    except (ValueError, RecursionError):
        return None
    if entities.keys() - {"persona"} or not isinstance(entities.get("persona", ""), str):
        return None
    return "/choose_persona" + (json.dumps(entities, ensure_ascii=False) if entities else "")


def to_plain_text(text: str) -> str:
    """Convert a disallowed payload to plain text. It is not dropped, because it may be a crisis message."""
    if _GREETING_PAYLOADS.fullmatch(text):
        return GREETING
    if _BARE_INTENT.fullmatch(text):
        text = text.replace("_", " ")
    return _PAYLOAD_PREFIX.sub("", text, count=1)


def find_payloads(content: Any) -> Iterator[str]:
    """Yield the payloads in a bot message's buttons, quick replies, cards and custom JSON."""
    if isinstance(content, dict):
        if isinstance(payload := content.get("payload"), str):
            yield payload.strip()
        content = list(content.values())
    if isinstance(content, list):
        for child in content:
            yield from find_payloads(child)
