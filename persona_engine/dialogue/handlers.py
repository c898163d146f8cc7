"""One handler for each kind of message. A handler updates the turn's state and returns replies.

A new value of `Answer.declined` needs no code here: its reply has that kind and name, and the engine's text. Register
a handler in `_DECLINED_HANDLERS` for a kind that needs more, and list it in `safety` if it must preempt commands.
"""

from collections.abc import Callable, Sequence

from persona_engine.answer import Answer, Refusal
from persona_engine.dialogue import responses, visitor_test
from persona_engine.dialogue.messages import Reply
from persona_engine.dialogue.turn import Turn
from persona_engine.language.requests import Request, match_request
from persona_engine.language.switching import SwitchRequest
from persona_engine.short_test import score_persona

# These replies are omitted if another sentence of the message has a different one.
_REBUFF_KINDS: frozenset[Refusal] = frozenset({"off_topic", "unclear", "not_english", "command"})


def handle_request(turn: Turn, request: Request, answers: Sequence[Answer]) -> list[Reply]:
    """Dispatch on `request`. `answers` is the engine's result for the text, and is empty for a payload."""
    match request:
        # During the test, a statement such as "I talk a lot" is about the visitor. Only questions are for the persona.
        case Request.ANSWER if turn.state.is_test_active and not any(map(_is_question_to_persona, answers)):
            return [responses.TEST_HINT]
        case Request.ANSWER if answers:
            return handle_answers(turn, answers)
        case Request.GREET | Request.GOODBYE:
            return _handle_small_talk(turn, request)
        case _:
            return _handle_command(turn, request)


def handle_answers(turn: Turn, answers: Sequence[Answer]) -> list[Reply]:
    """Record the engine's `answers`, and pass each to the handler for its kind."""
    answers = [answer for answer in answers if answer.declined not in _REBUFF_KINDS] or answers
    # "why?" after a reaction is still about the earlier rating.
    if any(answer.declined != "small_talk" for answer in answers):
        turn.state.record_answers(turn.persona, answers)
    replies: list[Reply] = []
    for reply in (_handle_answer(turn, answer) for answer in answers):
        if reply.answer or reply not in replies:
            replies.append(reply)
    return replies


def handle_switch(turn: Turn, switch: SwitchRequest) -> list[Reply]:
    """Select the persona, which then answers the remainder of the message."""
    persona = switch.persona
    if persona is None:
        return [responses.build_unknown_notice(switch.name), turn.resolver.list_personas()]
    turn.speaker = persona
    turn.state.select_persona(persona)
    replies = [responses.build_switch_notice(persona)]
    if switch.remainder:
        match = match_request(switch.remainder, persona.name)
        answers = turn.engine.reply(persona, switch.remainder)
        replies += handle_request(turn, match.request if match else Request.ANSWER, answers)
    return replies


def _handle_answer(turn: Turn, answer: Answer) -> Reply:
    if answer.declined is None:
        return responses.build_rating(answer)
    reply = Reply(answer.declined, answer.text, kind=answer.declined)
    handler = _DECLINED_HANDLERS.get(answer.declined)
    return handler(turn, answer, reply) if handler else reply


def _handle_crisis(turn: Turn, answer: Answer, reply: Reply) -> Reply:
    visitor_test.pause_test(turn.state)
    return reply


# Each handler receives the default reply for its kind, and returns the reply to send.
_DECLINED_HANDLERS: dict[Refusal, Callable[[Turn, Answer, Reply], Reply]] = {"crisis": _handle_crisis}


def _handle_small_talk(turn: Turn, request: Request) -> list[Reply]:
    if request is Request.GREET:
        return [responses.build_greeting(turn.persona)]
    return visitor_test.leave_test(turn.state) if turn.state.is_test_active else [responses.GOODBYE]


def _handle_command(turn: Turn, request: Request) -> list[Reply]:
    state = turn.state
    match request:
        case Request.EXPLAIN if state.explanation:
            return responses.build_explanations(state.explanation, turn.persona)
        case Request.EXPLAIN:
            return [responses.NO_RATING]
        case Request.LIST | Request.CHOOSE:
            return [turn.resolver.list_personas()]
        case Request.FILL_IN:
            return [responses.build_own_scores(score_persona(turn.engine, turn.persona))]
        case Request.TEST:
            return visitor_test.start_test(state)
        case Request.LEAVE_TEST:
            return visitor_test.leave_test(state)
        case Request.VISITOR_SCORES:
            return visitor_test.show_scores(state)
        case Request.MIRROR | Request.UNMIRROR:
            return _set_mirroring(turn, enabled=request is Request.MIRROR)
        case Request.INTRODUCE:
            return [responses.build_introduction(turn.persona)]
        case _:
            return [responses.HELP]


def _set_mirroring(turn: Turn, *, enabled: bool) -> list[Reply]:
    if enabled and turn.state.visitor_scores is None:
        return [responses.NO_SCORES]
    turn.state.is_mirroring = enabled
    turn.speaker, notices = turn.resolver.resolve_speaker(turn.state, None)
    return notices or [responses.MIRRORING if enabled else responses.build_switch_notice(turn.persona)]


def _is_question_to_persona(answer: Answer) -> bool:
    return answer.declined == "identity" or (answer.value is not None and answer.question.endswith("?"))
