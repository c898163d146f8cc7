"""A lock queue in Redis for each conversation. A ticket expires within seconds unless its replica renews it."""

import os
import threading
import time
from contextlib import suppress
from itertools import chain
from secrets import token_hex
from urllib.parse import urlsplit

import redis

from persona_rasa.errors import PersonaRasaError
from persona_rasa.repository import hash_sender

REDIS_VARIABLE = "PERSONA_REDIS_URL"
LEASE_SECONDS = 4
_TIMEOUT_SECONDS = 2

# Enqueues the ticket if it is absent, removes expired tickets from the head, and returns whether the ticket is first.
_ACQUIRE_SCRIPT = """
local queue, ticket, lease = KEYS[1], KEYS[2], ARGV[1]
redis.call('SET', ticket, '', 'PX', lease)
if not redis.call('LPOS', queue, ticket) then redis.call('RPUSH', queue, ticket) end
redis.call('PEXPIRE', queue, lease)
while redis.call('EXISTS', redis.call('LINDEX', queue, 0)) == 0 do redis.call('LPOP', queue) end
return redis.call('LINDEX', queue, 0) == ticket
"""

Ticket = tuple[str, str]  # the Redis keys of the queue and of the ticket


class RedisLockQueue:
    """Its methods block, and are thread-safe."""

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            if "@" in parts.path + parts.fragment or ("@" in parts.query and "password=" not in parts.query):
                raise ValueError  # part of the password would be parsed as the host, and shown in errors
            self._redis = redis.Redis.from_url(
                url, socket_timeout=_TIMEOUT_SECONDS, socket_connect_timeout=_TIMEOUT_SECONDS
            )
            self._redis.connection_pool.make_connection()  # rejects an unknown option
        except (ValueError, TypeError, redis.RedisError):
            raise PersonaRasaError(
                f"{REDIS_VARIABLE} is not a Redis URL. Write it like redis://:PASSWORD@HOST:6379/0, "
                "with %2F for a /, %3F for a ? and %23 for a # in the password."
            ) from None
        self._address = parts.netloc.rpartition("@")[2] or parts.path
        self._acquire_script = self._redis.register_script(_ACQUIRE_SCRIPT)
        self._active_tickets: set[Ticket] = set()
        self._renewal_thread: threading.Thread | None = None

    @classmethod
    def from_environment(cls) -> "RedisLockQueue | None":
        """Return the queue at `PERSONA_REDIS_URL`, or None if that is not set."""
        url = os.environ.get(REDIS_VARIABLE, "").strip()
        return cls(url) if url else None

    def issue_ticket(self, sender: str) -> Ticket:
        """A thread renews the ticket until `stop_renewal`, because a slow turn can block the event loop."""
        queue_key = f"persona_engine:{hash_sender(sender)}"
        ticket = (queue_key, f"{queue_key}:{token_hex(8)}")
        self._active_tickets.add(ticket)
        if not (self._renewal_thread and self._renewal_thread.is_alive()):
            self._renewal_thread = threading.Thread(target=self._renew_tickets, daemon=True)
            self._renewal_thread.start()
        return ticket

    def try_acquire(self, ticket: Ticket) -> bool:
        """Return whether `ticket` is at the head of its queue. The first call enqueues it."""
        try:
            return bool(self._acquire_script(keys=ticket, args=[int(LEASE_SECONDS * 1000)]))
        except redis.RedisError as error:
            raise PersonaRasaError(
                f"Cannot use Redis at {self._address}: {str(error).rstrip('.')}. "
                f"Check that it is available and that {REDIS_VARIABLE} is correct."
            ) from None

    def stop_renewal(self, ticket: Ticket) -> None:
        self._active_tickets.discard(ticket)

    def release_ticket(self, ticket: Ticket) -> None:
        with suppress(redis.RedisError):  # the ticket then expires
            self._redis.delete(ticket[1])

    def check_connection(self) -> None:
        """Run the script, because a server that answers PING may still be read-only, full or too old."""
        self.try_acquire(("persona_engine:check", "persona_engine:check:ticket"))

    def _renew_tickets(self) -> None:
        while True:
            time.sleep(LEASE_SECONDS / 4)
            with suppress(redis.RedisError), self._redis.pipeline(transaction=False) as pipeline:
                for key in chain.from_iterable(self._active_tickets.copy()):
                    pipeline.pexpire(key, int(LEASE_SECONDS * 1000))
                pipeline.execute()
