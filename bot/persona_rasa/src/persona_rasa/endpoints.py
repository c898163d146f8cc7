"""Makes sure that the stores named in endpoints.yml are loaded, and never replaced by in-memory ones."""

import atexit
import tempfile
from collections.abc import Iterable
from pathlib import Path

from pluggy import HookimplMarker
from rasa.core.brokers.broker import EventBroker
from rasa.core.tracker_store import AwaitableTrackerStore, InMemoryTrackerStore, TrackerStore, create_tracker_store
from rasa.shared.core.domain import Domain
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.utils.endpoints import EndpointConfig
from typing_extensions import override

from persona_rasa.errors import PersonaRasaError, prevent_memory_fallback

TRACKER_STORE = "persona_rasa.tracker_store.ConversationStore"
LOCK_STORE = "persona_rasa.lock_store.TurnLock"

# The class paths that release 0.1.0 documented.
_RENAMED_CLASSES = {
    "persona_engine.conversations.tracker_store.ConversationStore": TRACKER_STORE,
    "persona_engine.conversations.lock_store.TurnLock": LOCK_STORE,
}
_IN_MEMORY_TYPES = ("in_memory", "inmemory", "inmemorytrackerstore")


def translate_class_paths(endpoints_file: Path) -> Path:
    """Return `endpoints_file`, or, if it names a renamed class, a private temporary copy with the current path."""
    original = translated = endpoints_file.read_bytes()
    for old_path, new_path in _RENAMED_CLASSES.items():
        translated = translated.replace(old_path.encode(), new_path.encode())
    if translated == original:
        return endpoints_file
    with tempfile.NamedTemporaryFile(prefix="endpoints-", suffix=".yml", delete=False) as file:
        file.write(translated)
    copy = Path(file.name)
    atexit.register(copy.unlink, missing_ok=True)
    return copy


class StrictStorePlugin:
    """A Rasa plugin that raises if the tracker store's class cannot be loaded. Register it before the agent loads."""

    def __init__(self, *, wrap_operations: bool) -> None:
        """With `wrap_operations`, a failed read or write is fatal too; turns then need `raise_store_failures`."""
        self._wrap_operations = wrap_operations

    @HookimplMarker("rasa")
    def create_tracker_store(
        self, endpoint_config: EndpointConfig | None, domain: Domain | None, event_broker: EventBroker | None
    ) -> TrackerStore | None:
        if not (endpoint_config and (store_type := endpoint_config.type)):
            return None
        store = create_tracker_store(endpoint_config, domain, event_broker)
        if type(store) is InMemoryTrackerStore and store_type.lower().rpartition(".")[2] not in _IN_MEMORY_TYPES:
            raise PersonaRasaError(
                f"Rasa cannot load the tracker store '{store_type}'. Correct its type in endpoints.yml. "
                f"To keep conversations in the persona database, the type is {TRACKER_STORE}."
            )
        return _StrictTrackerStore(store) if self._wrap_operations else store


class _StrictTrackerStore(AwaitableTrackerStore):
    @override
    async def retrieve(self, sender_id: str) -> DialogueStateTracker | None:
        with prevent_memory_fallback():
            return await super().retrieve(sender_id)

    @override
    async def retrieve_full_tracker(self, conversation_id: str) -> DialogueStateTracker | None:
        with prevent_memory_fallback():
            return await super().retrieve_full_tracker(conversation_id)

    @override
    async def keys(self) -> Iterable[str]:
        with prevent_memory_fallback():
            return await super().keys()

    @override
    async def save(self, tracker: DialogueStateTracker) -> None:
        with prevent_memory_fallback():
            await super().save(tracker)
