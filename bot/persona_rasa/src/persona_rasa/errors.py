"""Error types, and the handling of the failures that Rasa would log and then ignore."""

import logging
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar

_error_records: ContextVar[list[logging.LogRecord]] = ContextVar("error_records")


class PersonaRasaError(Exception):
    """An error for the administrator. Its message names the cause and the remedy, and needs no traceback."""


class _StoreFailure(BaseException):
    """Not an `Exception`, because Rasa's agent catches those and continues with an in-memory tracker store."""


@contextmanager
def prevent_memory_fallback() -> Iterator[None]:
    """Wrap a tracker store operation, so that its failure propagates through Rasa to `raise_store_failures`."""
    try:
        yield
    except PersonaRasaError as error:
        raise _StoreFailure(str(error)) from None
    except Exception as error:  # its message may contain a visitor's text or a password
        raise _StoreFailure(
            f"The conversation could not be read or stored ({type(error).__name__}). Check the tracker store."
        ) from None


@asynccontextmanager
async def raise_store_failures() -> AsyncIterator[None]:
    """Raise `PersonaRasaError` if the tracker store fails in the block. Send replies only after the block exits."""
    try:
        yield
    except _StoreFailure as failure:
        raise PersonaRasaError(str(failure)) from None


@contextmanager
def capture_action_errors() -> Iterator[list[logging.LogRecord]]:
    """Yield a list that collects the processor's error records in this task, Rasa's only report of a failed action."""
    token = _error_records.set([])
    try:
        yield _error_records.get()
    finally:
        _error_records.reset(token)


def hide_startup_tracebacks() -> None:
    """Sanic logs a traceback for an error in a start-up listener before raising it. `PersonaRasaError` needs none."""

    def should_log(record: logging.LogRecord) -> bool:
        is_startup_record = record.funcName in ("run", "serve")
        return not (is_startup_record and isinstance(sys.exc_info()[1], PersonaRasaError))

    logging.getLogger("sanic.error").addFilter(should_log)


def _collect_error_record(record: logging.LogRecord) -> bool:
    if record.levelno >= logging.ERROR:
        _error_records.get([]).append(record)
    return True


logging.getLogger("rasa.core.processor").addFilter(_collect_error_record)
