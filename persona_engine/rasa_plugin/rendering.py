"""Converts replies to Rasa messages, applying the domain's `utter_persona_*` responses.

Rasa could render those responses itself, but it fails the whole turn on an unmatched brace, and sends nothing when no
variation applies.
"""

import json
import logging
import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rasa_sdk.executor import CollectingDispatcher

from persona_engine.dialogue.messages import Button, Reply

logger = logging.getLogger(__name__)

_VARIABLE = re.compile(r"\{([\w-]+)\}")


@dataclass(frozen=True, kw_only=True)
class ReplyRenderer:
    domain_responses: Mapping[str, Sequence[Mapping[str, Any]]]
    slots: Mapping[str, Any]
    channel: str | None
    include_details: bool  # opt-in, since other clients than the widget fail on custom payloads

    def send_replies(
        self, replies: Sequence[Reply], speaker_name: str | None, dispatcher: CollectingDispatcher
    ) -> None:
        texts = []
        for reply in replies:
            variation = self._select_variation(reply)
            texts.append(self._render_text(reply, variation.get("text")))
            if reply.is_prefix and reply is not replies[-1]:
                continue
            # One event, which Rasa sends as the text followed by the custom payload.
            dispatcher.utter_message(
                text=" ".join(texts),
                buttons=[*map(_render_button, reply.buttons), *variation.get("buttons", ())],
                image=variation.get("image"),
                json_message=reply.details if self.include_details else None,
                utter_action=reply.response,
            )
            texts = []
        if self.include_details and speaker_name:
            dispatcher.utter_message(json_message={"persona_speaker": speaker_name})

    def _select_variation(self, reply: Reply) -> Mapping[str, Any]:
        """As in Rasa, a channel-specific variation has the highest priority, and then a conditional one."""
        variations_by_priority: dict[tuple[bool, bool], list[Mapping[str, Any]]] = {}
        for variation in self.domain_responses.get(reply.response) or ():
            channel, conditions = variation.get("channel"), variation.get("condition") or ()
            if channel in (None, self.channel) and all(map(self._evaluate_condition, conditions)):
                variations_by_priority.setdefault((bool(channel), bool(conditions)), []).append(variation)
        return random.choice(variations_by_priority[max(variations_by_priority)]) if variations_by_priority else {}

    def _evaluate_condition(self, condition: Mapping[str, Any]) -> bool:
        actual, expected = self.slots.get(condition.get("name", "")), condition.get("value")
        if isinstance(actual, str) and isinstance(expected, str):
            return actual.casefold() == expected.casefold()
        return bool(actual == expected)

    def _render_text(self, reply: Reply, template: object) -> str:
        if not isinstance(template, str):
            return reply.text
        values = {**self.slots, **reply.variables, "text": reply.text}
        if unknown_names := set(_VARIABLE.findall(template)) - values.keys():
            logger.error(
                "Response %s is ignored: variable {%s} is undefined. Use a slot, or one of: %s",
                reply.response,
                min(unknown_names),
                ", ".join([*reply.variables, "text"]),
            )
            return reply.text
        # Substitute in one pass, so that braces in a visitor's text are not expanded.
        text = _VARIABLE.sub(lambda match: "" if values[match[1]] is None else str(values[match[1]]), template)
        return text.strip() or reply.text


def _render_button(button: Button) -> dict[str, str]:
    payload = f"/persona_{button.request}"
    if response := button.item_response:
        payload += json.dumps({"persona_item": response.number, "persona_value": response.value})
    return {"title": button.title, "payload": payload}
