"""The safety policy: decides when the engine's refusal preempts every other reply to a message.

A preempting refusal is sent alone, whatever NLU predicted, during the short test, and when the database has failed.
"""

import unicodedata

from persona_engine.answer import Answer, Refusal
from persona_engine.dialogue.turn import Turn
from persona_engine.errors import PersonaError
from persona_engine.language.requests import Request

_ALWAYS_PREEMPTING_KINDS: frozenset[Refusal] = frozenset({"too_long"})
# These preempt unless the whole message is a command, since a persona's name can be any word.
_SAFETY_KINDS: frozenset[Refusal] = frozenset({"crisis", "hateful", "support"})
# "Help me", "goodbye" and "I want to stop" can express a crisis.
_AMBIGUOUS_REQUESTS = frozenset({Request.HELP, Request.GOODBYE, Request.LEAVE_TEST})


def should_preempt(turn: Turn, answer: Answer) -> bool:
    """Return whether `answer`, the engine's first for `turn.message`, preempts commands, notices and test hints."""
    if answer.declined in _SAFETY_KINDS:
        return not (_is_harmless_request(turn) or _is_harmless_switch(turn))
    return answer.declined in _ALWAYS_PREEMPTING_KINDS


def _is_harmless_request(turn: Turn) -> bool:
    match = turn.request_match
    # Matching ignores the persona's name and emoji, and either can be the harmful token.
    if match is None or match.includes_name or _contains_emoji(turn.message.text):
        return False
    if match.request is Request.LEAVE_TEST and turn.state.is_test_active:
        return True
    return match.request not in _AMBIGUOUS_REQUESTS


def _is_harmless_switch(turn: Turn) -> bool:
    try:
        switch = turn.switch_request
    except PersonaError:  # the database has failed, so the name cannot be verified
        return False
    return switch is not None and switch.is_unambiguous and not switch.remainder


def _contains_emoji(text: str) -> bool:
    return "So" in map(unicodedata.category, text)
