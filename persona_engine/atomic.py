"""Atomic file writes."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from persona_engine.errors import PersonaError


@contextmanager
def write_atomically(path: Path) -> Iterator[Path]:
    """Yield an empty temporary file that replaces `path` on success. On failure, any existing file is unchanged."""
    try:
        if path.exists() and not path.is_file():
            raise PersonaError(f"Cannot write {path}: it is a directory or a device. Name a regular file.")
        target = path.resolve()
        temporary = target.with_name(f".{uuid4().hex}.tmp")
        temporary.touch()
        try:
            if target.exists():
                shutil.copymode(target, temporary)
            yield temporary
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise PersonaError(f"Cannot write {path}: {error.strerror}. Choose a file in a writable directory.") from error
