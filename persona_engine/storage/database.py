"""Database connections: concurrent readers, one writer at a time across processes, and errors with a remedy."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, QueuePool, create_engine, func, select
from sqlalchemy.exc import ArgumentError, NoSuchModuleError, SQLAlchemyError, StatementError

from persona_engine.errors import PersonaError
from persona_engine.storage.urls import URL_EXAMPLES, URL_VARIABLE, describe_url, is_in_memory, redact_passwords

TIMEOUT_SECONDS = 10

_POSTGRES_LOCK_ID = int.from_bytes(b"personas")
_MYSQL_LOCK_NAME = "persona_engine"
_DRIVER_PACKAGES = {"psycopg2": "psycopg2-binary", "mysqldb": "mysqlclient"}
_LOCK_REMEDY = "Another program holds a lock on it. Let that program finish or close it, then try again."
_DISK_FULL_REMEDY = "Free some disk space, then try again."
# Keyed by a substring of the driver's error message.
_REMEDIES = {
    "locked": _LOCK_REMEDY,
    "lock timeout": _LOCK_REMEDY,
    "is full": _DISK_FULL_REMEDY,
    "No space left": _DISK_FULL_REMEDY,
    "disk I/O error": "Check that the disk works and has space, then try again.",
    "file is missing": "Restore the file, or restart to create a new one.",
    "not a database": f"Move the file away to create a new one, or set {URL_VARIABLE} to another database.",
    "malformed": "Restore the file from a backup, or move it away to create a new one.",
    "unable to open": f"Check that its directory exists and is writable, or set {URL_VARIABLE} to another database.",
    "readonly": f"Make the file and its directory writable, or set {URL_VARIABLE} to another database.",
}
_DEFAULT_REMEDY = f"Check that it is available and that {URL_VARIABLE} is correct."


class Database:
    """A thread-safe connection pool that raises `PersonaError` for every database failure."""

    def __init__(self, url: URL, timeout_seconds: float | None = None) -> None:
        self.url = url
        self._timeout_seconds = TIMEOUT_SECONDS if timeout_seconds is None else timeout_seconds
        self._engine = _create_engine(url, self._timeout_seconds)
        self.dialect = self._engine.dialect.name
        self.file: Path | None = None  # SQLite only; set by the first connection
        self._pool_identity: tuple[int, int] | None = None  # process id and inode

    def __str__(self) -> str:
        return describe_url(self.url)

    @contextmanager
    def open_connection(self) -> Iterator[Connection]:
        try:
            with self._acquire_connection() as connection:
                if self.dialect == "sqlite" and not self.file:
                    self._locate_file(connection)
                yield connection
        except SQLAlchemyError as error:
            raise self.create_error(error.orig if isinstance(error, StatementError) else error) from None

    @contextmanager
    def begin_transaction(self) -> Iterator[Connection]:
        """Begin a write transaction. On a database server, it blocks only writers of the same rows."""
        with self.open_connection() as connection, connection.begin():
            if self.dialect == "sqlite":
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif self.dialect == "postgresql":
                connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{self._timeout_seconds}s'")
            yield connection

    @contextmanager
    def begin_exclusive_transaction(self) -> Iterator[Connection]:
        """Begin a transaction under an advisory lock, which needs no table and so covers the first migration too."""
        with self._acquire_mysql_lock(), self.begin_transaction() as connection:
            if self.dialect == "postgresql":
                connection.execute(select(func.pg_advisory_xact_lock(_POSTGRES_LOCK_ID)))
            yield connection

    def close(self) -> None:
        self._engine.dispose()

    def create_error(self, error: object) -> PersonaError:
        # Only the first line, because PostgreSQL's later lines quote row values.
        cause = redact_passwords(str(error), self.url).strip().partition("\n")[0].rstrip(".")
        remedy = next((remedy for substring, remedy in _REMEDIES.items() if substring in cause), _DEFAULT_REMEDY)
        return PersonaError(f"Cannot use the persona database at {self}: {cause}. {remedy}")

    def _acquire_connection(self) -> Connection:
        if self.file:
            self._track_file(self.file)
        try:
            return self._engine.connect()
        except (TypeError, ValueError, OSError) as error:  # some drivers raise these for an invalid option or address
            raise self.create_error(error) from None

    def _locate_file(self, connection: Connection) -> None:
        with connection.begin():
            file_name = connection.exec_driver_sql("PRAGMA database_list").all()[0].file
        if file_name:  # empty for an in-memory database
            self._track_file(Path(file_name))

    def _track_file(self, file: Path) -> None:
        """Discard the pooled connections after a fork, or if `file` was replaced."""
        try:
            identity = (os.getpid(), file.stat().st_ino)
        except OSError:  # connecting now would create an empty file and discard the missing file's write-ahead log
            raise self.create_error("the file is missing") from None
        if self._pool_identity not in (None, identity):
            self._engine.dispose()
        self.file, self._pool_identity = file, identity

    @contextmanager
    def _acquire_mysql_lock(self) -> Iterator[None]:
        """MySQL's advisory lock is scoped to a connection, and must be held until after the commit."""
        if self.dialect not in ("mysql", "mariadb"):
            yield
            return
        with self.open_connection() as connection:
            if not connection.scalar(select(func.get_lock(_MYSQL_LOCK_NAME, self._timeout_seconds))):
                raise self.create_error("lock timeout")
            try:
                yield
            finally:
                connection.execute(select(func.release_lock(_MYSQL_LOCK_NAME)))


def _create_engine(url: URL, timeout_seconds: float) -> Engine:
    try:
        if url.get_dialect().is_async:
            raise PersonaError(f"{URL_VARIABLE} names an asyncio driver. Remove '+{url.get_driver_name()}' from it.")
        return create_engine(url, hide_parameters=True, **_build_engine_options(url, timeout_seconds))
    except NoSuchModuleError:
        raise PersonaError(
            f"{URL_VARIABLE} names an unknown database dialect, '{url.drivername}'. Write it like {URL_EXAMPLES}."
        ) from None
    except ImportError:
        driver = url.get_driver_name()
        raise PersonaError(
            f"{URL_VARIABLE} needs the {driver} driver, which is not installed. "
            f"Install the package '{_DRIVER_PACKAGES.get(driver, driver)}' in persona-engine's environment."
        ) from None
    except ArgumentError, TypeError, ValueError:
        raise PersonaError(f"{URL_VARIABLE} has an invalid component. Write it like {URL_EXAMPLES}.") from None


def _build_engine_options(url: URL, timeout_seconds: float) -> dict[str, Any]:
    def exclude_url_options(**arguments: float) -> dict[str, Any]:
        return {name: value for name, value in arguments.items() if name not in url.query}

    if url.get_backend_name() == "sqlite":
        # With `isolation_level=None` the driver emits no BEGIN, so ours makes the migrations' DDL atomic too.
        arguments = {"isolation_level": None, "check_same_thread": False} | exclude_url_options(timeout=timeout_seconds)
        # An in-memory database exists only in its one connection, which all threads share through the pool.
        size, overflow = (1, 0) if is_in_memory(url) else (8, -1)
        return {"connect_args": arguments, "poolclass": QueuePool, "pool_size": size, "max_overflow": overflow}
    arguments = {}
    if url.get_driver_name() in ("psycopg", "psycopg2"):
        arguments = exclude_url_options(connect_timeout=timeout_seconds, tcp_user_timeout=timeout_seconds * 1000)
    elif url.get_driver_name() in ("pymysql", "mysqldb"):
        arguments = exclude_url_options(connect_timeout=timeout_seconds)
    return {"connect_args": arguments, "pool_pre_ping": True}
