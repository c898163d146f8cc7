"""Reads and deletes the conversations that `persona_rasa` stores. It is safe to use while a server is running."""

import json
import time
from contextlib import closing
from hashlib import sha256
from typing import Any

from sqlalchemy import ColumnElement, exists, select

from persona_engine.errors import PersonaError
from persona_engine.storage.database import Database
from persona_engine.storage.migrations import migrate_database
from persona_engine.storage.names import quote_text
from persona_engine.storage.tables import conversations, turns
from persona_engine.storage.urls import describe_url, get_database_url

_SECONDS_PER_DAY = 86_400


def hash_sender(sender: str) -> str:
    """Return the `sender_key` of a conversation. It must equal `persona_rasa.repository.hash_sender`."""
    return sha256(sender.encode(errors="surrogatepass")).hexdigest()


def read_events(sender: str) -> list[dict[str, Any]]:
    """Return every stored Rasa event of `sender`'s conversation, oldest first."""
    query = select(turns.c.events).where(turns.c.sender_key == hash_sender(sender)).order_by(turns.c.id)
    with closing(Database(get_database_url())) as database, database.open_connection() as connection:
        return [event for turn in connection.scalars(query) for event in json.loads(turn)]


def delete_conversation(sender: str) -> None:
    if not _delete_matching(conversations.c.sender_key == hash_sender(sender)):
        raise PersonaError(
            f"No conversation with the sender {quote_text(sender)} is stored at {describe_url(get_database_url())}. "
            "Give the exact id, and use the server's directory and PERSONA_DATABASE_URL."
        )


def delete_inactive_conversations(days: float) -> int:
    """Delete the conversations whose latest turn is at least `days` old, and return their count."""
    if not days >= 0:  # also rejects NaN
        raise PersonaError(f"A conversation cannot be {days:g} days old. Give 0 or more, such as --older-than 30.")
    return _delete_matching(conversations.c.active_at <= int(max(time.time() - days * _SECONDS_PER_DAY, 0)))


def _delete_matching(condition: ColumnElement[bool]) -> int:
    with closing(Database(get_database_url())) as database:
        migrate_database(database)
        with database.begin_transaction() as connection:
            row_count = connection.execute(conversations.delete().where(condition)).rowcount
            connection.execute(turns.delete().where(~exists().where(conversations.c.sender_key == turns.c.sender_key)))
        if database.file:
            _vacuum_file(database)  # even if no row matched, to complete an earlier run that failed here
    return row_count


def _vacuum_file(database: Database) -> None:
    """SQLite keeps deleted text in free pages and in the write-ahead log until both are rewritten."""
    try:
        with database.open_connection() as connection:
            connection.exec_driver_sql("VACUUM")
            is_blocked, *_ = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()
        if is_blocked:
            raise database.create_error("its write-ahead log is locked")
    except PersonaError as error:
        raise PersonaError(f"Deleted text may be left in the file until this command succeeds. {error}") from None
