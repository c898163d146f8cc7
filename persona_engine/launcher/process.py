"""Child processes that never outlive the launcher, and the temporary directory for their logs."""

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from persona_engine.errors import PersonaError

CONFIG_VARIABLE = "PERSONA_RASA_CONFIG"

_GRACE_SECONDS = 1  # enough to close a server, without waiting for TensorFlow to unload
_MAX_ERROR_LINES = 12


class ManagedProcess:
    """The child receives `config` as JSON in `PERSONA_RASA_CONFIG`, with a pipe's descriptor added as `parent_pipe`.

    It must exit when that pipe closes, which happens even if the launcher is killed.
    """

    def __init__(
        self,
        label: str,
        command: Sequence[object],
        config: Mapping[str, Any],
        *,
        log_file: Path | None,
        working_directory: Path | None = None,
        environment: Mapping[str, str] | None = None,
        interactive: bool = False,
    ) -> None:
        """Without `log_file`, the child inherits the launcher's output.

        An `interactive` child gets the terminal, and only its standard error goes to `log_file`.
        """
        self._label = label
        self._log_file = log_file
        self._interactive = interactive
        child_pipe, self._pipe = os.pipe()
        variables = {
            "HF_HUB_DISABLE_TELEMETRY": "1",
            CONFIG_VARIABLE: json.dumps({**config, "parent_pipe": child_pipe}),
        }
        with log_file.open("wb") if log_file else nullcontext() as output:
            self.process = subprocess.Popen(
                list(map(str, command)),
                cwd=working_directory,
                env={**os.environ, **(environment or {}), **variables},
                stdin=None if interactive else subprocess.DEVNULL,
                stdout=None if interactive else output,
                stderr=output,
                pass_fds=[child_pipe],
                # In its own session, the child does not receive Ctrl-C, which would look like a crash.
                start_new_session=not interactive,
            )
        os.close(child_pipe)

    @property
    def is_running(self) -> bool:
        return self.process.poll() is None

    def signal_ready(self) -> None:
        """Tell the child that the action server is listening."""
        with suppress(BrokenPipeError):
            os.write(self._pipe, b".")

    def create_exit_error(self) -> PersonaError:
        """Wait for the child to exit, and return an error that gives the cause."""
        if (status := self.process.wait()) < 0:
            cause = f"It was ended by {signal.Signals(-status).name}."
        else:
            cause = (self._log_file and _read_last_error(self._log_file)) or f"Its exit status was {status}."
        details = f"the log: {self._log_file}" if self._log_file else "any messages above."
        return PersonaError(f"{self._label} stopped. {cause}\nRun the command again, or see {details}")

    def stop_process(self, grace_seconds: float = _GRACE_SECONDS) -> None:
        try:
            self.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(grace_seconds)
        finally:
            self.process.kill()
            self.process.wait()
            if not self._interactive:  # also kill the child's own children
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self.process.pid, signal.SIGKILL)
            os.close(self._pipe)


@contextmanager
def create_run_directory() -> Iterator[Path]:
    """Yield a private directory for logs and generated files. It is removed unless a `PersonaError` names it."""
    directory = Path(tempfile.mkdtemp(prefix="persona-"))
    is_named_in_error = False
    try:
        yield directory
    except PersonaError as error:
        is_named_in_error = str(directory) in str(error)
        raise
    finally:
        if not is_named_in_error:
            shutil.rmtree(directory, ignore_errors=True)


def _read_last_error(log_file: Path) -> str:
    """Return the log's final exception without its traceback, or else its last line."""
    text = re.sub(r"\x1b\[[\d;]*m", "", log_file.read_text(encoding="utf-8", errors="replace"))
    lines = [line for line in text.splitlines() if line.strip()][-_MAX_ERROR_LINES:]
    error_indexes = [index for index, line in enumerate(lines) if re.match(r"[\w.]*(Error|Exception): ", line)]
    return "\n".join(lines[error_indexes[-1] if error_indexes else -1 :])
