"""A persona's answer to one question."""

from dataclasses import dataclass
from typing import Literal

LABELS = ("disagree", "slightly disagree", "neutral", "slightly agree", "agree")
NEUTRAL = 3

Refusal = Literal[
    "description",
    "fact",
    "identity",
    "small_talk",
    "support",
    "crisis",
    "hateful",
    "sensitive",
    "abusive",
    "command",
    "unclear",
    "off_topic",
    "not_english",
    "too_long",
]


@dataclass(frozen=True, kw_only=True)
class Answer:
    """A rating in the persona's voice or, when `value` is None, the reason that there is none."""

    question: str
    text: str
    value: int | None = None
    label: str | None = None
    trait: str | None = None
    scaled_value: int | None = None
    choice: str | None = None
    declined: Refusal | None = None
