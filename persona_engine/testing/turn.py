"""The bot's events in response to one message."""

from dataclasses import dataclass, field
from typing import Any

Event = dict[str, Any]  # in Rasa's serialized format


@dataclass(frozen=True, kw_only=True)
class Turn:
    events: list[Event]  # those after the user's message
    intent: str | None = None
    slots: dict[str, Any] = field(default_factory=dict)  # the values at the end of the turn
    errors: list[str] = field(default_factory=list)  # one for each action that failed

    @property
    def messages(self) -> list[Event]:
        return self.get_events("bot")

    @property
    def texts(self) -> list[str]:
        return [message["text"] for message in self.messages if message.get("text")]

    @property
    def responses(self) -> list[str]:
        return [name for message in self.messages if (name := get_response_name(message))]

    @property
    def actions(self) -> list[str]:
        return [event["name"] for event in self.get_events("action") if event["name"] not in (None, "action_listen")]

    def get_events(self, event_type: str) -> list[Event]:
        return [event for event in self.events if event["event"] == event_type]


def get_response_name(message: Event) -> str:
    return str((message.get("metadata") or {}).get("utter_action") or "")


def get_buttons(message: Event) -> list[dict[str, Any]]:
    return [button for button in (message.get("data") or {}).get("buttons") or () if isinstance(button, dict)]
