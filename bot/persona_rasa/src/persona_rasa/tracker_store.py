"""A Rasa tracker store on the persona database. A turn reads one row, whatever the conversation's length."""

import weakref
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from rasa.core.brokers.broker import EventBroker
from rasa.core.tracker_store import TrackerStore
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionReverted, Event, UserUtteranceReverted
from rasa.shared.core.trackers import DialogueStateTracker
from typing_extensions import override

from persona_rasa.database import get_database_url
from persona_rasa.errors import PersonaRasaError, prevent_memory_fallback
from persona_rasa.repository import ConversationRepository, EventDicts, StoredConversation
from persona_rasa.window import RECENT_TURNS, STORY_TURNS, build_window, list_applied_messages

_get_event_class = cache(Event.resolve_by_type)  # Rasa searches every subclass on each call

# The repositories of this process's stores, for the health check. Rasa hides the stores behind several wrappers.
open_repositories: weakref.WeakSet[ConversationRepository] = weakref.WeakSet()


@dataclass(frozen=True)
class _Checkpoint:
    """Attached to a tracker: the revision at which it was read, and how many of its events are stored."""

    revision: str | None
    stored_event_count: int


class ConversationStore(TrackerStore):
    """Rasa passes the options of the `tracker_store` entry in endpoints.yml as keyword arguments."""

    def __init__(
        self,
        domain: Domain | None = None,
        event_broker: EventBroker | None = None,
        host: str | None = None,
        recent_turns: int = RECENT_TURNS,
        story_turns: int = STORY_TURNS,
        **unknown_options: Any,
    ) -> None:
        if host or unknown_options:
            raise PersonaRasaError(
                f"The tracker store has no option '{next(iter(unknown_options), 'url')}'. It takes recent_turns and "
                "story_turns, and its database from PERSONA_DATABASE_URL."
            )
        for name, value in (("recent_turns", recent_turns), ("story_turns", story_turns)):
            if not isinstance(value, int) or value < RECENT_TURNS:
                raise PersonaRasaError(
                    f"The tracker store's {name} is {value!r}. Give an integer of at least {RECENT_TURNS}."
                )
        super().__init__(domain, event_broker)
        self._window_sizes = (recent_turns, story_turns)
        self._repository = ConversationRepository(get_database_url())
        open_repositories.add(self._repository)
        # This also runs at exit, which checkpoints SQLite's write-ahead log.
        self.close = weakref.finalize(self, self._repository.close)

    @override
    async def retrieve(self, sender_id: str) -> DialogueStateTracker | None:
        with prevent_memory_fallback():
            return self._to_tracker(sender_id, await self._repository.read_window(sender_id))

    @override
    async def retrieve_full_tracker(self, conversation_id: str) -> DialogueStateTracker | None:
        with prevent_memory_fallback():
            return self._to_tracker(conversation_id, await self._repository.read_history(conversation_id))

    @override
    async def keys(self) -> Iterable[str]:
        with prevent_memory_fallback():
            return await self._repository.list_senders()

    @override
    async def save(self, tracker: DialogueStateTracker) -> None:
        sender, events = tracker.sender_id, list(tracker.events)
        with prevent_memory_fallback():
            checkpoint = getattr(tracker, "persona_checkpoint", None) or await self._create_checkpoint(sender, events)
            revision, stored_count = checkpoint.revision, checkpoint.stored_event_count
            old_events, new_events = events[:stored_count], events[stored_count:]
            if new_events:
                # After a rewind, turns that were dropped from the window can be the most recent ones.
                if _is_rewind(old_events, new_events) and (history := await self._repository.read_history(sender)):
                    old_events = _to_events(history.events)
                window = build_window([*old_events, *new_events], *self._window_sizes)
                revision = await self._repository.add_turn(sender, _to_dicts(new_events), _to_dicts(window), revision)
        tracker.persona_checkpoint = _Checkpoint(revision, len(events))
        if self.event_broker:
            await self._stream_new_events(self.event_broker, new_events, sender)

    async def _create_checkpoint(self, sender: str, events: list[Event]) -> _Checkpoint:
        """Rasa saves a new conversation with no events. A tracker from its HTTP API is appended to the stored one."""
        stored = await self._repository.read_window(sender) if events else None
        return _Checkpoint(stored.revision if stored else None, 0)

    def _to_tracker(self, sender: str, stored: StoredConversation | None) -> DialogueStateTracker | None:
        if stored is None:
            return None
        tracker = DialogueStateTracker.from_events(sender, _to_events(stored.events), self.domain.slots)
        tracker.persona_checkpoint = _Checkpoint(stored.revision, len(tracker.events))
        return tracker


def _is_rewind(old_events: list[Event], new_events: list[Event]) -> bool:
    """Return whether `new_events` revert a message in `old_events`, as `/back` does and a fallback does not."""
    has_revert = any(type(event) in (UserUtteranceReverted, ActionReverted) for event in new_events)
    return has_revert and len(list_applied_messages([*old_events, *new_events])) < len(
        list_applied_messages(old_events)
    )


def _to_events(events: EventDicts) -> list[Event]:
    return [_get_event_class(event["event"])._from_parameters(event) for event in events]


def _to_dicts(events: list[Event]) -> EventDicts:
    return [event.as_dict() for event in events]
