"""A Rasa lock store that processes a conversation's messages in arrival order, without Rasa's one-second polling."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from typing import Any
from weakref import WeakValueDictionary

from rasa.core.lock import TicketLock
from rasa.core.lock_store import LockStore
from rasa.utils.endpoints import EndpointConfig
from typing_extensions import override

from persona_rasa.errors import raise_store_failures
from persona_rasa.redis_queue import RedisLockQueue

_POLL_SECONDS = 0.02


class TurnLock(LockStore):
    """Locks within this process, and also across replicas if `PERSONA_REDIS_URL` is set."""

    def __init__(self, endpoint_config: EndpointConfig | None = None) -> None:
        self._local_locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()
        self._queue = RedisLockQueue.from_environment()

    @asynccontextmanager
    @override
    async def lock(self, conversation_id: str, *_: Any, **__: Any) -> AsyncIterator[TicketLock]:
        """Rasa holds this around every turn, so a store failure becomes an `Exception` on stock channels too."""
        queue = self._queue
        lock = self._hold_shared_lock(conversation_id, queue) if queue else self._get_local_lock(conversation_id)
        async with lock, raise_store_failures():
            yield self.create_lock(conversation_id)

    def _get_local_lock(self, key: Hashable) -> asyncio.Lock:
        """Return a first-in, first-out lock, which is garbage-collected once no task holds or awaits it."""
        return self._local_locks.setdefault(key, asyncio.Lock())

    @asynccontextmanager
    async def _hold_shared_lock(self, sender: str, queue: RedisLockQueue) -> AsyncIterator[None]:
        ticket = queue.issue_ticket(sender)
        try:
            async with self._get_local_lock(("enqueue", sender)):  # two threads could reach Redis out of order
                is_acquired = await asyncio.to_thread(queue.try_acquire, ticket)
            async with self._get_local_lock(sender):  # only this replica's first message polls
                while not (is_acquired or await asyncio.to_thread(queue.try_acquire, ticket)):
                    await asyncio.sleep(_POLL_SECONDS)
                yield
        finally:
            queue.stop_renewal(ticket)
            await asyncio.to_thread(queue.release_ticket, ticket)
