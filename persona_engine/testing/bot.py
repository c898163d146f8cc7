"""The bot under test: the working directory's bot, on a scratch database."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any
from uuid import uuid4

from persona_engine.errors import PersonaError
from persona_engine.launcher.process import create_run_directory
from persona_engine.launcher.rasa_environment import require_posix
from persona_engine.launcher.rasa_model import find_rasa_project
from persona_engine.testing.database import ScratchDatabase
from persona_engine.testing.processes import BotClient, start_isolated_bot
from persona_engine.testing.turn import Turn
from persona_engine.testing.vocabulary import Vocabulary


class Bot:
    """Its processes start on first use, so that an invalid test file is reported without that delay."""

    def __init__(self, run_directory: Path, database: ScratchDatabase, cleanup: ExitStack) -> None:
        self.project = find_rasa_project()
        self.vocabulary = Vocabulary.from_project(self.project)
        self.database = database
        self._working_directory, self._run_directory, self._cleanup = Path.cwd(), run_directory, cleanup

    def start_conversation(self, slots: dict[str, Any], metadata: dict[str, Any]) -> tuple[str, Turn]:
        """Return a new conversation's sender id, and the turn that started its session."""
        sender = uuid4().hex
        return sender, self.ensure_started().run_turn(sender, None, metadata, slots)

    def send_message(self, sender: str, text: str, metadata: dict[str, Any]) -> Turn:
        return self.ensure_started().run_turn(sender, text, metadata, {})

    def ensure_started(self) -> BotClient:
        if isinstance(self._start_result, PersonaError):
            raise self._start_result
        return self._start_result

    @cached_property
    def _start_result(self) -> BotClient | PersonaError:
        """A failure is cached too, so that each pytest test does not repeat a slow, failing start."""
        try:
            return self._cleanup.enter_context(
                start_isolated_bot(self.project, self._working_directory, self._run_directory, self.database)
            )
        except PersonaError as error:
            return error


@contextmanager
def create_test_bot() -> Iterator[Bot]:
    require_posix("test")
    with (
        create_run_directory() as run_directory,
        closing(ScratchDatabase(run_directory)) as database,
        ExitStack() as cleanup,
    ):
        database.copy_personas()
        yield Bot(run_directory, database, cleanup)
