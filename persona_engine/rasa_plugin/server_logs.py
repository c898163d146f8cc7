"""The action server's log under `persona serve`.

A host's action can put a visitor's text into an exception or a warning, so only their types and locations are logged.
"""

import logging
import os
import traceback
import warnings
from functools import lru_cache
from typing import Any, override

from persona_engine.errors import PersonaError

_MESSAGES_VARIABLE = "PERSONA_LOG_MESSAGES"
_REDACTION_NOTE = f"(more is logged with {_MESSAGES_VARIABLE}=1)"
_LOG_FORMAT = "%(asctime)s %(levelname)s %(name)s: %(message)s"
_MAX_CHAINED_EXCEPTIONS = 10


class _RedactingFormatter(logging.Formatter):
    @override
    def formatException(self, exc_info: Any) -> str:
        error = exc_info[1]
        return str(error) if isinstance(error, PersonaError) else f"{_format_traceback(error)} {_REDACTION_NOTE}"


def configure_logging() -> None:
    """Log warnings and errors. `LOG_LEVEL` applies only with `PERSONA_LOG_MESSAGES=1`."""
    level_name = os.environ.get("LOG_LEVEL", "").upper() if _should_log_messages() else ""
    level = logging.getLevelNamesMapping().get(level_name, logging.WARNING)
    logging.basicConfig(format=_LOG_FORMAT, level=min(level, logging.ERROR), force=True)


def enable_redaction() -> None:
    """Call this once the actions are loaded, so that start-up errors are logged in full."""
    if not _should_log_messages():
        for handler in logging.root.handlers:
            handler.setFormatter(_RedactingFormatter(_LOG_FORMAT))
        warnings.showwarning = _show_warning
        warnings.simplefilter("always", UserWarning)  # the default action stores every distinct text, without a bound


def _should_log_messages() -> bool:
    return os.environ.get(_MESSAGES_VARIABLE) == "1"


def _format_traceback(error: BaseException | None, depth: int = 1) -> str:
    """Format the stack and type of `error` and of its causes, without their messages."""
    if error is None or depth > _MAX_CHAINED_EXCEPTIONS:
        return ""
    causes = _format_traceback(error.__cause__ or error.__context__, depth + 1)
    stack = "".join(traceback.format_tb(error.__traceback__))
    return (causes and f"{causes}\nwhich led to\n") + stack + type(error).__name__


def _show_warning(
    message: Warning | str, category: type[Warning], filename: str, lineno: int, file: Any = None, line: Any = None
) -> None:
    if not issubclass(category, DeprecationWarning | FutureWarning):
        _log_warning_once(category.__name__, filename, lineno)


@lru_cache
def _log_warning_once(category_name: str, filename: str, line_number: int) -> None:
    logging.getLogger("warnings").warning("%s at %s:%d %s", category_name, filename, line_number, _REDACTION_NOTE)
