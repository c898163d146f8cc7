"""Configures the server's log: warnings and errors, with visitors' text redacted.

That text can appear in exception messages, in the fields of Rasa's structured events and in its warnings. Once the
server accepts requests, each of those is reduced to its source location.
"""

import logging
import os
import re
import threading
import traceback
import warnings
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from typing_extensions import override

from persona_rasa.errors import PersonaRasaError

MESSAGES_VARIABLE = "PERSONA_LOG_MESSAGES"
_REDACTION_NOTE = f"more is logged with {MESSAGES_VARIABLE}=1"
_IGNORED_WARNING = "Slot auto-fill has been removed"  # Rasa emits it for every domain
_RASA_DETAIL = re.compile(r"(?:: |\{).*", re.DOTALL)  # a driver's error, another server's response, or an event
_LOG_FORMAT = "%(asctime)s %(levelname)s %(name)s: %(message)s"
_redaction_enabled = threading.Event()


class _RedactingFormatter(logging.Formatter):
    @override
    def formatMessage(self, record: logging.LogRecord) -> str:
        if record.name.startswith("rasa."):
            record.message = _RASA_DETAIL.sub(f" ({_REDACTION_NOTE})", record.message)
        return super().formatMessage(record)

    @override
    def formatException(self, exc_info: Any) -> str:
        error = exc_info[1]
        if isinstance(error, PersonaRasaError):  # contains no visitor text
            return str(error)
        tracebacks: list[str] = []
        while error and len(tracebacks) < 10:
            tracebacks.append(f"{''.join(traceback.format_tb(error.__traceback__))}{type(error).__name__}")
            error = error.__cause__ or error.__context__
        return "\nwhich led to\n".join(reversed(tracebacks)) + f" ({_REDACTION_NOTE})"


def get_log_level() -> int:
    """Rasa's levels below WARNING contain visitors' text. ERROR stays enabled for `capture_action_errors`."""
    level = logging.getLevelName(os.environ.get("LOG_LEVEL", "").upper())
    return min(level, logging.ERROR) if _should_log_messages() and isinstance(level, int) else logging.WARNING


def configure_logging() -> None:
    logging.basicConfig(format=_LOG_FORMAT, level=get_log_level(), force=True)
    warnings.showwarning = _show_warning
    # Sanic leaves a dropped WebSocket's tasks to the garbage collector, and asyncio logs an error for each.
    logging.getLogger("asyncio").addFilter(lambda record: "sanic/server/websockets" not in record.getMessage())


def enable_redaction() -> None:
    if _should_log_messages():
        return
    for handler in logging.getLogger().handlers:
        handler.setFormatter(_RedactingFormatter(_LOG_FORMAT))
    warnings.simplefilter("always", UserWarning)  # the default action stores every distinct text, without a bound
    _redaction_enabled.set()


def render_structured_event(_logger: Any, _level: str, event: Mapping[str, Any]) -> str:
    """The final structlog processor. Unless messages are logged, it keeps only the event's name."""
    return str(event if _should_log_messages() else event.get("event"))


def _should_log_messages() -> bool:
    return os.environ.get(MESSAGES_VARIABLE) == "1"


def _show_warning(
    message: Any, category: type[Warning], filename: str, lineno: int, file: Any = None, line: Any = None
) -> None:
    # Rasa's pinned dependencies emit dozens of deprecation warnings.
    if issubclass(category, DeprecationWarning | FutureWarning) or str(message).startswith(_IGNORED_WARNING):
        return
    location = f"{category.__name__} at {filename}:{lineno} ({_REDACTION_NOTE})"
    _log_warning_once(location if _redaction_enabled.is_set() else str(message))


@lru_cache
def _log_warning_once(text: str) -> None:
    logging.getLogger("warnings").warning("%s", text)
