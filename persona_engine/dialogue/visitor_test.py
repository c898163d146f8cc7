"""The state transitions of the short test that a visitor takes in chat."""

from persona_engine.dialogue import responses
from persona_engine.dialogue.messages import ItemResponse, Reply
from persona_engine.dialogue.state import DialogueState, ShortTestProgress
from persona_engine.ipip50 import SHORT_TEST
from persona_engine.short_test import VALUES, score


def start_test(state: DialogueState) -> list[Reply]:
    """Start the test, or resume the one in progress."""
    answers = state.test_progress.answers if state.test_progress else []
    state.test_progress = ShortTestProgress(answers=answers, paused=False)
    return [] if answers else [responses.TEST_START]


def ask_next_item(state: DialogueState) -> list[Reply]:
    progress = state.test_progress
    return [responses.build_test_item(len(progress.answers) + 1)] if progress and not progress.paused else []


def record_response(state: DialogueState, response: ItemResponse) -> list[Reply]:
    """Record `response` if it answers the current item. Any response resumes a paused test."""
    if state.test_progress is None:
        return [responses.NO_TEST]
    answers = state.test_progress.answers
    state.test_progress = ShortTestProgress(answers=answers, paused=False)
    if response.number not in (None, len(answers) + 1):
        return [responses.TEST_STALE]
    if type(response.value) is not int or response.value not in VALUES:
        return [responses.TEST_HINT]
    answers = [*answers, response.value]
    if len(answers) < len(SHORT_TEST):
        state.test_progress = ShortTestProgress(answers=answers, paused=False)
        return []
    state.test_progress, state.visitor_scores = None, score(answers)
    return show_scores(state)


def pause_test(state: DialogueState) -> None:
    """Keep the answers, but ask no item until the visitor resumes."""
    if state.test_progress:
        state.test_progress = ShortTestProgress(answers=state.test_progress.answers, paused=True)


def leave_test(state: DialogueState) -> list[Reply]:
    reply = responses.TEST_LEFT if state.test_progress else responses.NO_TEST
    state.test_progress = None
    return [reply]


def show_scores(state: DialogueState) -> list[Reply]:
    if state.visitor_scores is None:
        return [responses.NO_SCORES]
    return [responses.build_visitor_scores(state.visitor_scores, offer_mirror=not state.is_mirroring)]
