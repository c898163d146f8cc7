"""The three kinds of expectation about a turn, to which both test styles are converted."""

import json
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, override

from persona_engine.storage.yaml_loader import YamlMapping, YamlNode, YamlSequence
from persona_engine.testing.turn import Event, Turn, get_buttons, get_response_name

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,99})(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")
_LITERALS = {
    spelling: value
    for literal, value in {"true": True, "false": False, "null": None, "~": None, "": None}.items()
    for spelling in (literal, literal.title(), literal.upper())
}


def to_value(node: YamlNode) -> Any:
    """Convert a slot or metadata value to JSON types. `yes`, `No`, `007` and dates remain strings."""
    if isinstance(node, YamlSequence):
        return [to_value(item) for item in node]
    if isinstance(node, YamlMapping):
        return {str(key): to_value(value) for key, value in node.items()}
    if not node.is_plain:
        return str(node)
    return json.loads(node) if _NUMBER.fullmatch(node) else _LITERALS.get(node, str(node))


def format_value(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _matches_value(expected: YamlNode, actual: Any) -> bool:
    """An unquoted 12345 matches the number and the string, since entities are strings and actions may set either."""
    if isinstance(expected, YamlSequence):
        has_same_length = isinstance(actual, list) and len(actual) == len(expected)
        return has_same_length and all(map(_matches_value, expected, actual, strict=True))
    if isinstance(expected, YamlMapping):
        has_same_keys = isinstance(actual, dict) and actual.keys() == expected.keys()
        return has_same_keys and all(_matches_value(value, actual[key]) for key, value in expected.items())
    value = to_value(expected)
    if value is not None and actual == expected:
        return True
    return bool(actual == value) and isinstance(actual, bool) == isinstance(value, bool)


@dataclass(frozen=True, kw_only=True)
class Expectation(ABC):
    event_type: ClassVar[str]
    line: int
    negated: bool = False

    def find_matches(self, turn: Turn) -> list[int]:
        """Return the indices of the matching events."""
        events = enumerate(turn.events)
        return [index for index, event in events if event["event"] == self.event_type and self._matches_event(event)]

    @abstractmethod
    def _matches_event(self, event: Event) -> bool: ...

    @abstractmethod
    def __str__(self) -> str: ...

    @abstractmethod
    def describe_actual(self, turn: Turn) -> list[str]:
        """Describe the turn's events of `event_type`, for a failure report."""


@dataclass(frozen=True, kw_only=True)
class ActionExpectation(Expectation):
    event_type = "action"
    name: str

    @override
    def _matches_event(self, event: Event) -> bool:
        return bool(event["name"] == self.name)

    def __str__(self) -> str:
        return f"action {self.name}"

    @override
    def describe_actual(self, turn: Turn) -> list[str]:
        return [f"action {name}" for name in turn.actions] or ["no action"]


@dataclass(frozen=True, kw_only=True)
class SlotExpectation(Expectation):
    event_type = "slot"
    name: str
    value: YamlNode | None = None  # None matches any value except null

    @override
    def _matches_event(self, event: Event) -> bool:
        if event["name"] != self.name:
            return False
        return event["value"] is not None if self.value is None else _matches_value(self.value, event["value"])

    def __str__(self) -> str:
        value = "" if self.value is None else f" to {format_value(to_value(self.value))}"
        return f"{self.name} {'not ' if self.negated else ''}set{value}"

    @override
    def describe_actual(self, turn: Turn) -> list[str]:
        values = [event["value"] for event in turn.get_events("slot") if event["name"] == self.name]
        unset = f"{self.name} not set in this turn; it holds {format_value(turn.slots.get(self.name))}"
        return [f"{self.name} set to {format_value(value)}" for value in values] or [unset]


@dataclass(frozen=True, kw_only=True)
class MessageExpectation(Expectation):
    """A single message must match every field that is set."""

    event_type = "bot"
    response: str | None = None
    text: str | None = None
    pattern: re.Pattern[str] | None = None
    buttons: tuple[dict[str, str], ...] = ()

    @override
    def _matches_event(self, event: Event) -> bool:
        name, text, buttons = get_response_name(event), event.get("text") or "", get_buttons(event)
        return (
            self.response in (None, name, name.partition("/")[0])  # utter_faq matches utter_faq/hours
            and (self.text is None or self.text.strip() == text.strip())
            and (self.pattern is None or bool(text and self.pattern.search(text)))
            and all(any(expected.items() <= button.items() for button in buttons) for expected in self.buttons)
        )

    def __str__(self) -> str:
        parts = [
            self.response,
            self.text is not None and format_value(self.text.strip()),
            self.pattern and f"matching /{self.pattern.pattern}/",
            self.buttons and f"with buttons {format_value(self.buttons)}",
        ]
        return " ".join(["no message" if self.negated else "message", *(part for part in parts if part)])

    @override
    def describe_actual(self, turn: Turn) -> list[str]:
        return [self._describe_message(message) for message in turn.messages] or ["no message"]

    def _describe_message(self, message: Event) -> str:
        buttons = self.buttons and f"with buttons {format_value(get_buttons(message))}"
        text = format_value(message["text"]) if message.get("text") else "without text"
        return " ".join(part for part in ("message", get_response_name(message), text, buttons) if part)
