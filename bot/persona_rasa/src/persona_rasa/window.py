"""Reduces a conversation to a bounded window of events from which Rasa's policies make the same predictions.

The most recent turns are kept unchanged. Story policies ignore earlier turns that only a rule handled, so those are
reduced to their persistent events, such as slots. Story and form turns are reduced once they exceed their limit.
"""

import time
from collections.abc import Sequence

from rasa.shared.core.events import (
    ActionExecuted,
    ActionReverted,
    ActiveLoop,
    AllSlotsReset,
    ConversationPaused,
    ConversationResumed,
    Event,
    ReminderScheduled,
    Restarted,
    SessionStarted,
    SlotSet,
    UserUtteranceReverted,
    UserUttered,
)
from rasa.shared.core.trackers import DialogueStateTracker

RECENT_TURNS = 5
STORY_TURNS = 30
_PERSISTENT_EVENTS = {SlotSet, AllSlotsReset, ActiveLoop, ConversationPaused, ConversationResumed, ReminderScheduled}
_REVERTING_EVENTS = {ActionReverted, UserUtteranceReverted, Restarted, SessionStarted, ActiveLoop}
_REMINDER_GRACE_SECONDS = 3600  # a due reminder may still be waiting for the conversation's lock


def build_window(
    events: Sequence[Event], recent_turns: int = RECENT_TURNS, story_turns: int = STORY_TURNS
) -> list[Event]:
    start = max((index for index, event in enumerate(events) if type(event) is SessionStarted), default=None)
    session_start, session = ([], events) if start is None else ([events[start]], events[start + 1 :])
    message_indexes = [index for index, event in enumerate(session) if type(event) is UserUttered]
    recent_start = message_indexes[-recent_turns:][0] if message_indexes else 0
    # A rewind reverts the latest applied messages, which may be older than the recent turns.
    applied_messages = list_applied_messages(session)
    earlier_events = _list_applied_events(session[:recent_start])
    if len(applied_messages) > recent_turns:
        earlier_events = _reduce_turns(earlier_events, applied_messages[-recent_turns], story_turns)
    return [*session_start, *_drop_superseded_events(earlier_events), *session[recent_start:]]


def list_applied_messages(events: Sequence[Event]) -> list[Event]:
    """Return the user messages that no rewind, restart or form has removed from the story."""
    return [event for event in _list_applied_events(events) if type(event) is UserUttered]


def _list_applied_events(events: Sequence[Event]) -> list[Event]:
    if _REVERTING_EVENTS.isdisjoint(map(type, events)):  # the common case, for which `applied_events` is slow
        return list(events)
    tracker = DialogueStateTracker("", [])
    tracker.events.extend(events)
    return tracker.applied_events()


def _reduce_turns(events: list[Event], first_kept_message: Event, story_turns: int) -> list[Event]:
    """Keep the last `story_turns` story and form turns and all from `first_kept_message`. Reduce the others."""
    result, *turns = _split_turns(events)
    story_indexes, loop_indexes, loop_start = [], [], None
    for index, turn in enumerate(turns):
        loops = [event.name for event in turn if type(event) is ActiveLoop]
        if not all(event.hide_rule_turn for event in turn if type(event) is ActionExecuted):
            story_indexes.append(index)
        if loop_start is not None or loops:  # counted separately, so that a long form evicts no story turn
            loop_indexes.append(index)
        if loops:
            loop_start = index if loops[-1] else None
    kept_indexes = {*story_indexes[-story_turns:], *loop_indexes[-story_turns:], loop_start}
    first_kept_index = next((index for index, turn in enumerate(turns) if turn[0] is first_kept_message), len(turns))
    for index, turn in enumerate(turns):
        is_kept = index in kept_indexes or index >= first_kept_index
        result.extend(event for event in turn if is_kept or type(event) in _PERSISTENT_EVENTS)
    return result


def _split_turns(events: list[Event]) -> list[list[Event]]:
    """Return the events before the first message, then each message with the events that follow it."""
    turns: list[list[Event]] = [[]]
    for event in events:
        if type(event) is UserUttered:
            turns.append([])
        turns[-1].append(event)
    return turns


def _drop_superseded_events(events: list[Event]) -> list[Event]:
    """Policies and rewinds see the state only at actions and messages. Between those, keep the last event per key."""
    kept_events = []
    seen_keys: set[tuple[type, str | None]] = set()
    for event in reversed(events):
        key = (type(event), getattr(event, "key", None) or getattr(event, "name", None))
        if type(event) in (ActionExecuted, UserUttered):
            seen_keys.clear()
        elif key in seen_keys or _is_expired_reminder(event):
            continue
        seen_keys.add(key)
        kept_events.append(event)
    return kept_events[::-1]


def _is_expired_reminder(event: Event) -> bool:
    if type(event) is not ReminderScheduled:
        return False
    return event.trigger_date_time.timestamp() < time.time() - _REMINDER_GRACE_SECONDS
