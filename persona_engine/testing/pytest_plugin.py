"""The `persona_bot` fixture. pytest loads this module in every run, so it imports the rest lazily."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from persona_engine.testing.bot import Bot
    from persona_engine.testing.tester import Tester


@pytest.fixture(scope="session")
def persona_bot_session() -> Iterator[Bot]:
    """The bot behind `persona_bot`. The working directory and PERSONA_DATABASE_URL are read when it is set up."""
    from persona_engine.testing.bot import create_test_bot
    from persona_engine.testing.tester import fail_without_traceback

    with fail_without_traceback(), create_test_bot() as bot:
        yield bot


@pytest.fixture
def persona_bot(persona_bot_session: Bot) -> Iterator[Tester]:
    """The real bot on a scratch database: `.test(PATH)` runs conversation tests, and `.conversation()` talks to it."""
    from persona_engine.testing.tester import Tester

    with persona_bot_session.database.preserve_personas():
        yield Tester(persona_bot_session)
