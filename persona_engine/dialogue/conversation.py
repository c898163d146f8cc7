"""`Conversation`: holds the dialogue state, and routes each message to its handler."""

import logging
from collections.abc import Sequence

from persona_engine.answer import Answer, Refusal
from persona_engine.dialogue import handlers, responses, safety, visitor_test
from persona_engine.dialogue.messages import ItemResponse, Message, Reply
from persona_engine.dialogue.resolver import PersonaResolver, SinglePersonaSource
from persona_engine.dialogue.state import DialogueState
from persona_engine.dialogue.turn import Turn
from persona_engine.engine import Engine
from persona_engine.errors import PersonaError
from persona_engine.language.requests import Request
from persona_engine.language.switching import SwitchRequest
from persona_engine.language.typed_answers import parse_typed_answer
from persona_engine.persona import Persona

logger = logging.getLogger(__name__)

# NLU's prediction is used only for a message that the engine declines with one of these kinds.
_NLU_FALLBACK_KINDS: frozenset[Refusal] = frozenset({"off_topic", "unclear", "command"})
_NLU_MIN_CONFIDENCE = 0.9
_NLU_MAX_WORD_COUNT = 4


class Conversation:
    """One visitor's conversation with `persona`. Conversations can share an engine; each is for one thread at a time.

    To offer several personas, pass a `PersonaResolver` as `persona`. To resume a conversation, pass its `state`.
    """

    def __init__(self, engine: Engine, persona: Persona | PersonaResolver, state: DialogueState | None = None) -> None:
        if isinstance(persona, Persona):
            persona = PersonaResolver(SinglePersonaSource(persona), public_only=False)
        if not isinstance(persona, PersonaResolver):
            raise PersonaError(f"`persona` has type {type(persona).__name__}. Pass a Persona, such as store.get(name).")
        self._engine = engine
        self._resolver = persona
        self.state = state or DialogueState()  # replaced after each turn, and never mutated
        self.speaker: Persona | None = None  # the persona that is active after the latest turn

    def send_message(self, text: str) -> list[Reply]:
        """Return the replies to `text`, in order. There is always at least one."""
        if not isinstance(text, str):
            raise PersonaError(f"`text` has type {type(text).__name__}. Pass one message as a string.")
        return self.process_message(Message(text))

    def process_message(self, message: Message) -> list[Reply]:
        """Like `send_message`, for a message with an NLU prediction, a payload or metadata."""
        self._resolver.clear_cache()
        turn = Turn(self._engine, self._resolver, message, self.state.model_copy())
        try:
            replies = self._route_message(turn)
            self.state, self.speaker = turn.state, turn.speaker
        except PersonaError as error:
            replies, self.speaker = [_report_database_error(error)], None
        return replies + visitor_test.ask_next_item(self.state)

    def _route_message(self, turn: Turn) -> list[Reply]:
        message = turn.message
        try:
            turn.speaker, notices = turn.resolver.resolve_speaker(turn.state, message.metadata_persona_name)
        except PersonaError as error:  # continue, since a crisis must still get its reply
            turn.state, notices = self.state.model_copy(), [_report_database_error(error)]
        if item_response := _find_item_response(turn):
            return notices + visitor_test.record_response(turn.state, item_response)

        answers = [] if message.is_payload else turn.engine.reply(turn.persona, message.text)
        if answers and safety.should_preempt(turn, answers[0]):
            if notices:
                turn.state = self.state.model_copy()  # defers the notices to the next turn
            return handlers.handle_answers(turn, answers)
        if turn.speaker is None:
            return notices

        request = _find_explicit_request(turn)
        if switch := _find_switch(turn, request):
            return notices[:-1] + handlers.handle_switch(turn, switch)  # the last notice names the previous speaker
        return notices + handlers.handle_request(turn, request or _infer_request(message, answers), answers)


def _find_item_response(turn: Turn) -> ItemResponse | None:
    if turn.message.item_response:
        return turn.message.item_response
    if turn.state.test_progress and (value := parse_typed_answer(turn.message.text)):
        return ItemResponse(None, value)
    return None


def _find_explicit_request(turn: Turn) -> Request | None:
    if turn.message.is_payload:
        return turn.message.predicted_request
    return turn.request_match.request if turn.request_match else None


def _find_switch(turn: Turn, request: Request | None) -> SwitchRequest | None:
    if request is Request.CHOOSE and (name := turn.message.payload_persona_name):
        return SwitchRequest(name, turn.resolver.find_persona(name))
    return None if request else turn.switch_request


def _infer_request(message: Message, answers: Sequence[Answer]) -> Request:
    """A bag-of-words classifier is overconfident on long messages, and labels most off-topic ones as help."""
    is_prediction_reliable = (
        all(answer.declined in _NLU_FALLBACK_KINDS for answer in answers)
        and message.confidence >= _NLU_MIN_CONFIDENCE
        and len(message.text.split()) <= _NLU_MAX_WORD_COUNT
        and message.predicted_request is not Request.HELP
    )
    if is_prediction_reliable and message.predicted_request is not Request.ANSWER:
        return message.predicted_request
    # The classifier found a command, but not which one.
    return Request.HELP if [answer.declined for answer in answers] == ["command"] else Request.ANSWER


def _report_database_error(error: PersonaError) -> Reply:
    """Log `error` and return a generic reply, since its message can contain paths and host names."""
    logger.error("%s", error)
    return responses.NO_DATABASE
