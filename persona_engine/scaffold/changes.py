"""The files to create and extend: planned in memory, then written with rollback on failure."""

import os
import re
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from persona_engine.atomic import write_atomically
from persona_engine.errors import PersonaError

LINE_END = re.compile(r"\r\n|\r|\n")


@dataclass(frozen=True)
class FileChange:
    path: Path
    before: bytes | None  # None for a new file
    after: bytes
    summary: str


@dataclass
class ChangeSet:
    directory: Path
    files: list[FileChange] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # information and manual steps for the admin

    def create_file(self, name: str | Path, text: str, summary: str) -> None:
        path = self.directory / name
        if os.path.lexists(path):
            raise PersonaError(
                f"{path} already exists and would be overwritten. Rename it, or choose another directory."
            )
        self.files.append(FileChange(path, None, text.encode(), summary))

    def extend_file(self, path: Path, text: str, summary: str) -> None:
        """`text` is the file's complete new content."""
        if not os.access(path, os.W_OK):
            raise PersonaError(f"{path} is read-only, and needs {summary}. Make it writable.")
        self.files.append(FileChange(path, path.read_bytes(), text.encode(), summary))

    def write_files(self) -> None:
        with ExitStack() as rollback:
            for change in self.files:
                for directory in reversed(change.path.parents):
                    if not directory.is_dir():
                        directory.mkdir()
                        rollback.callback(directory.rmdir)
                _set_content(change.path, change.after)
                rollback.callback(_set_content, change.path, change.before)
            rollback.pop_all()


def read_text(path: Path) -> str:
    """Keep the line endings and byte-order mark, so that the file is written back unchanged."""
    try:
        return path.read_bytes().decode()
    except UnicodeDecodeError:
        raise PersonaError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def insert_text(text: str, position: int, addition: str) -> str:
    """Insert `addition` at `position`, converted to the line ending that `text` uses."""
    ending = LINE_END.search(text)
    return text[:position] + addition.replace("\n", ending[0] if ending else "\n") + text[position:]


def insert_lines(text: str, position: int, lines: str) -> str:
    """`position` is the start of a line, or the end of a last line that has no line ending."""
    is_line_start = text[:position].removeprefix("\ufeff")[-1:] in ("", "\r", "\n")
    return insert_text(text, position, lines if is_line_start else f"\n{lines}")


def _set_content(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink()
        return
    with write_atomically(path) as temporary_path:
        temporary_path.write_bytes(content)
