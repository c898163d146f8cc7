"""Connects to the persona database with the SQLAlchemy 1.4 that Rasa pins. The launcher owns the schema."""

import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import create_engine
from sqlalchemy.engine import URL, Connection, make_url
from sqlalchemy.exc import ArgumentError, SQLAlchemyError
from sqlalchemy.pool import QueuePool

from persona_rasa.config import read_config
from persona_rasa.errors import PersonaRasaError

URL_VARIABLE = "PERSONA_DATABASE_URL"
TIMEOUT_SECONDS = 10

# The action server may use a driver that this environment lacks, such as psycopg 3.
_DRIVER_BY_BACKEND = {
    "postgres": "postgresql+psycopg2",
    "postgresql": "postgresql+psycopg2",
    "mysql": "mysql+pymysql",
    "mariadb": "mariadb+pymysql",
}
_SECRET_OPTIONS = ("password", "passwd", "pwd", "sslpassword", "odbc_connect")
_REMEDY_BY_CAUSE = {
    ("locked", "lock timeout"): "Another program holds a lock on it. Wait for that program or stop it.",
    ("is full", "No space left", "disk I/O error"): "Check that the disk works and has free space.",
    ("file is gone", "file is missing"): "Restore it, or create it by running `persona list` in the bot's directory.",
    ("not a database", "malformed"): "Restore the file from a backup, or move it away to start with an empty one.",
    ("unable to open", "readonly"): "Make the file and its directory writable.",
}


def get_database_url() -> URL:
    """Return `PERSONA_DATABASE_URL`, by default `./personas.db`, with a driver that Rasa's environment has."""
    text = os.environ.get(URL_VARIABLE, "").strip() or "sqlite:///personas.db"
    try:
        url = make_url(text)
        if url.get_backend_name() != "sqlite" and text.count("@") > (url.username is not None):
            raise ValueError  # part of the password would be parsed as the host, and shown in errors
    except (ArgumentError, ValueError):
        raise PersonaRasaError(f"{URL_VARIABLE} is not a database URL. For details, run: persona list") from None
    # The launcher resolves a SQLite path, because Rasa may run in another working directory.
    return url.set(
        drivername=_DRIVER_BY_BACKEND.get(url.get_backend_name()), database=read_config().get("database") or None
    )


class Database:
    """A thread-safe connection pool whose failures are `PersonaRasaError`s without passwords."""

    def __init__(self, url: URL, timeout_seconds: float | None = None) -> None:
        self._url = url
        self._backend = url.get_backend_name()
        self._timeout_seconds = TIMEOUT_SECONDS if timeout_seconds is None else timeout_seconds
        self._pool_identity: tuple[int, int] | None = None
        self.file = _get_sqlite_file(url) if self._backend == "sqlite" else None
        try:
            self._engine = create_engine(url, hide_parameters=True, **self._get_engine_options())
        except (ImportError, ArgumentError, TypeError, ValueError) as error:
            raise PersonaRasaError(
                f"Rasa's environment cannot open {url.drivername} databases: {self._redact_passwords(error)}. "
                f"Check {URL_VARIABLE}, or install the driver there (see requirements-rasa.txt in the docs)."
            ) from None

    @contextmanager
    def open_connection(self) -> Iterator[Connection]:
        if self.file:
            self._discard_stale_connections(self.file)
        try:
            try:
                connection = self._engine.connect()
            except (TypeError, ValueError, OSError) as error:  # some drivers reject an option or address this way
                raise self.create_error(error) from None
            with connection:
                yield connection
        except SQLAlchemyError as error:
            raise self.create_error(getattr(error, "orig", None) or error) from None

    @contextmanager
    def begin_transaction(self) -> Iterator[Connection]:
        statement = {
            "sqlite": "BEGIN IMMEDIATE",
            "postgresql": f"SET LOCAL lock_timeout = '{self._timeout_seconds}s'",
        }.get(self._backend)
        with self.open_connection() as connection, connection.begin():
            if statement:
                connection.exec_driver_sql(statement)
            yield connection

    def enable_write_ahead_log(self) -> None:
        """With SQLite's write-ahead log, a turn needs one disk write and blocks no reader."""
        deadline = time.monotonic() + self._timeout_seconds
        while True:
            try:
                with self.open_connection() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode = WAL").all()
                return
            except PersonaRasaError as error:
                # If two processes change the mode at once, SQLite fails one of them without waiting.
                if "locked" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)

    def restrict_file_permissions(self) -> None:
        """Make a world-accessible SQLite file private. Group access alone may be intended, and is kept."""
        for path in (Path(f"{self.file}{suffix}") for suffix in ("", "-wal", "-shm")):
            with suppress(FileNotFoundError, PermissionError):  # only the owner can change the mode
                if (mode := path.stat().st_mode) & stat.S_IRWXO:
                    path.chmod(mode & stat.S_IRWXU)

    def close_connections(self) -> None:
        self._engine.dispose()

    def create_error(self, error: object, remedy: str | None = None) -> PersonaRasaError:
        # Only the first line: PostgreSQL's later lines contain row values.
        cause = self._redact_passwords(error).strip().partition("\n")[0].rstrip(".")
        known_remedies = (text for markers, text in _REMEDY_BY_CAUSE.items() if any(map(cause.__contains__, markers)))
        remedy = remedy or next(known_remedies, f"Check that it is available and that {URL_VARIABLE} is correct.")
        url = self._url
        location = self.file or URL.create(self._backend, host=url.host, port=url.port, database=url.database)
        return PersonaRasaError(f"Cannot use the persona database at {location}: {cause}. {remedy}")

    def _redact_passwords(self, error: object) -> str:
        query = self._url.normalized_query
        secrets = [
            self._url.password,
            *(value for key in query if key.lower() in _SECRET_OPTIONS for value in query[key]),
        ]
        message = str(error)
        for secret in filter(None, secrets):
            message = message.replace(str(secret), "***")
        return message

    def _get_engine_options(self) -> dict[str, Any]:
        seconds = self._timeout_seconds
        driver_timeouts: dict[str, dict[str, float]] = {
            "pysqlite": {"timeout": seconds},
            "psycopg2": {"connect_timeout": seconds, "tcp_user_timeout": seconds * 1000},
            "pymysql": {"connect_timeout": seconds},
        }
        timeouts = driver_timeouts.get(self._url.get_driver_name(), {})
        arguments: dict[str, Any] = {name: timeouts[name] for name in timeouts.keys() - self._url.query.keys()}
        if not self.file:
            return {"connect_args": arguments, "pool_pre_ping": True}
        # With no isolation level, the driver leaves BEGIN to `begin_transaction`.
        arguments.update(isolation_level=None, check_same_thread=False)
        return {"connect_args": arguments, "poolclass": QueuePool, "pool_size": 8, "max_overflow": -1}

    def _discard_stale_connections(self, file: Path) -> None:
        """Pooled connections are invalid after a fork, or once `file` has been replaced."""
        if not (inode := _get_inode(file)):  # connecting would create an empty file and discard the write-ahead log
            raise self.create_error("the file is gone" if self._pool_identity else "the file is missing")
        identity = (os.getpid(), inode)
        if self._pool_identity and identity != self._pool_identity:
            self._engine.dispose()
        self._pool_identity = identity


def _get_inode(file: Path) -> int | None:
    with suppress(OSError):
        return file.stat().st_ino
    return None


def _get_sqlite_file(url: URL) -> Path:
    if url.database in (None, "", ":memory:"):
        raise PersonaRasaError(
            f"{URL_VARIABLE} names a database in memory, where a restart would lose every conversation. "
            "Name a file, such as sqlite:///personas.db."
        )
    return Path(url.database.removeprefix("file:") if "uri" in url.query else url.database).absolute()
