"""The input and the output of a turn."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, NamedTuple

from persona_engine.answer import Answer, Refusal
from persona_engine.language.requests import Request

# Every value of `Answer.declined` is a kind too.
type ReplyKind = Literal["rating"] | Refusal


class ItemResponse(NamedTuple):
    """An answer to an item of the short test. A client can send any JSON for either field."""

    number: object  # the item's 1-based number, or None for the current item
    value: object


@dataclass(frozen=True)
class Message:
    """A visitor's message. The keyword fields hold what NLU and the client add to the text."""

    text: str
    _: KW_ONLY
    predicted_request: Request = Request.ANSWER
    confidence: float = 0.0  # NLU's, in `predicted_request`
    is_payload: bool = False  # "/intent" or "/intent{...}", as a button sends
    payload_persona_name: str | None = None
    metadata_persona_name: str | None = None
    item_response: ItemResponse | None = None  # from a button of the short test


class Button(NamedTuple):
    title: str
    request: Request
    item_response: ItemResponse | None = None


@dataclass(frozen=True)
class Reply:
    """One message from the bot."""

    name: str  # the domain's `utter_persona_<name>` overrides `text`
    text: str
    _: KW_ONLY
    kind: ReplyKind = "command"
    answer: Answer | None = None  # set exactly when `kind` is "rating"
    statements: tuple[str, ...] = ()  # first-person statements that `text` claims in addition to `answer`
    buttons: Sequence[Button] = ()
    variables: Mapping[str, object] = field(default_factory=dict)  # for the domain's template
    details: Mapping[str, object] | None = None  # for clients that render ratings and scores
    is_prefix: bool = False  # Rasa sends it in one message with the next reply

    @property
    def response(self) -> str:
        """The name of the domain response that overrides `text`."""
        return f"utter_persona_{self.name}"
