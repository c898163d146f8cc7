"""Reads and writes conversations: every turn's events, and the window of events that the next turn starts from."""

import asyncio
import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from secrets import token_hex
from typing import Any, TypeVar

from sqlalchemy import bindparam, column, inspect, select, table
from sqlalchemy.engine import URL

from persona_rasa.database import Database
from persona_rasa.errors import PersonaRasaError

EventDicts = list[dict[str, Any]]
Result = TypeVar("Result")

# The migrations in `persona_engine.storage` define these tables.
_CONVERSATIONS = table(
    "persona_engine_conversations", *map(column, ("sender_key", "revision", "active_at", "sender", "window_events"))
)
_TURNS = table("persona_engine_turns", *map(column, ("id", "sender_key", "events")))

_IS_SENDER = _CONVERSATIONS.c.sender_key == bindparam("key")
_SELECT_WINDOW = select(_CONVERSATIONS.c.revision, _CONVERSATIONS.c.window_events).where(_IS_SENDER)
_SELECT_HISTORY = (
    select(_CONVERSATIONS.c.revision, _TURNS.c.events)
    .join_from(_CONVERSATIONS, _TURNS, _CONVERSATIONS.c.sender_key == _TURNS.c.sender_key)
    .where(_IS_SENDER)
    .order_by(_TURNS.c.id)
)
_INSERT_CONVERSATION, _INSERT_TURN = _CONVERSATIONS.insert(), _TURNS.insert()
_UPDATE_CONVERSATION = _CONVERSATIONS.update().where(_IS_SENDER, _CONVERSATIONS.c.revision == bindparam("expected"))
_to_json = json.JSONEncoder(separators=(",", ":")).encode


@dataclass(frozen=True)
class StoredConversation:
    """`revision` changes with every turn, for optimistic concurrency control."""

    revision: str
    events: EventDicts


def hash_sender(sender: str) -> str:
    """Return a fixed-length key, independent of the sender id's characters and of the database's collation."""
    return sha256(sender.encode(errors="surrogatepass")).hexdigest()


class ConversationRepository:
    """Nothing is cached, so every call sees other replicas' turns and the deletions of `persona forget`."""

    def __init__(self, url: URL) -> None:
        self._database = Database(url)
        self._nonblocking_database: Database | None = None
        try:
            self._require_schema()
            if self._database.file:
                self._database.restrict_file_permissions()
                self._database.enable_write_ahead_log()
                self._nonblocking_database = Database(url.difference_update_query(["timeout"]), timeout_seconds=0)
        except PersonaRasaError:
            self.close()
            raise

    async def read_window(self, sender: str) -> StoredConversation | None:
        rows = await self._fetch_rows(_SELECT_WINDOW, key=hash_sender(sender))
        return StoredConversation(rows[0].revision, json.loads(rows[0].window_events)) if rows else None

    async def read_history(self, sender: str) -> StoredConversation | None:
        if not (rows := await self._fetch_rows(_SELECT_HISTORY, key=hash_sender(sender))):
            return None
        return StoredConversation(rows[0].revision, [event for row in rows for event in json.loads(row.events)])

    async def list_senders(self) -> list[str]:
        return [json.loads(row.sender) for row in await self._fetch_rows(select(_CONVERSATIONS.c.sender))]

    async def add_turn(self, sender: str, events: EventDicts, window: EventDicts, expected_revision: str | None) -> str:
        """Commit `events` and `window` atomically and return the new revision.

        `expected_revision` is None for a new conversation.
        """
        key, revision = hash_sender(sender), token_hex(16)
        state = {"revision": revision, "active_at": int(time.time()), "window_events": _to_json(window)}
        turn = {"sender_key": key, "events": _to_json(events)}

        def write_turn(database: Database) -> None:
            with database.begin_transaction() as connection:
                if expected_revision is None and not connection.execute(_SELECT_WINDOW, {"key": key}).first():
                    connection.execute(_INSERT_CONVERSATION, state | {"sender_key": key, "sender": _to_json(sender)})
                elif not connection.execute(
                    _UPDATE_CONVERSATION, state | {"key": key, "expected": expected_revision}
                ).rowcount:
                    raise PersonaRasaError(
                        "The conversation was forgotten, or changed by another server, during this turn. "
                        "Send the message again. Servers that share a database must share PERSONA_REDIS_URL too."
                    )
                connection.execute(_INSERT_TURN, turn)

        await self._run_operation(write_turn)
        return revision

    async def check_transaction(self) -> None:
        """Raise `PersonaRasaError` unless a write transaction can begin."""

        def run_empty_transaction(database: Database) -> None:
            with database.begin_transaction() as connection:
                connection.execute(_SELECT_WINDOW, {"key": ""}).all()

        await self._run_operation(run_empty_transaction)

    def close(self) -> None:
        for database in filter(None, (self._nonblocking_database, self._database)):
            database.close_connections()

    def _require_schema(self) -> None:
        with self._database.open_connection() as connection:
            if not inspect(connection).has_table(_TURNS.name):
                raise self._database.create_error(
                    "it has no conversation tables", "Create them by running `persona list` in the bot's directory."
                )

    async def _fetch_rows(self, query: Any, **parameters: str) -> list[Any]:
        def execute_query(database: Database) -> list[Any]:
            with database.open_connection() as connection:
                return list(connection.execute(query, parameters).all())

        return await self._run_operation(execute_query)

    async def _run_operation(self, operation: Callable[[Database], Result]) -> Result:
        """Run `operation` in a thread.

        SQLite is first tried inline with a zero timeout: a busy event loop would starve a thread that holds its lock.
        """
        if self._nonblocking_database:
            with suppress(PersonaRasaError):
                return operation(self._nonblocking_database)
        return await asyncio.to_thread(operation, self._database)
