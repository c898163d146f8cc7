"""The object that the `persona_bot` fixture provides."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pytest

from persona_engine.errors import PersonaError
from persona_engine.testing.bot import Bot
from persona_engine.testing.case_files import read_cases
from persona_engine.testing.discovery import describe_skipped_files, find_tests
from persona_engine.testing.report import describe_failure, escape_unprintable, summarize_results
from persona_engine.testing.runner import Result, run_cases
from persona_engine.testing.turn import Turn


@contextmanager
def fail_without_traceback() -> Iterator[None]:
    try:
        yield
    except PersonaError as error:
        raise pytest.fail.Exception(escape_unprintable(str(error)), pytrace=False) from None


class Conversation:
    def __init__(self, bot: Bot, slots: Mapping[str, Any], metadata: Mapping[str, Any]) -> None:
        self._bot, self._metadata = bot, dict(metadata)
        with fail_without_traceback():
            validated_slots = {bot.vocabulary.require_slot(name): value for name, value in slots.items()}
            self._sender, turn = bot.start_conversation(validated_slots, self._metadata)
        _require_no_errors(turn)

    def say(self, text: str, metadata: Mapping[str, Any] | None = None) -> Turn:
        """Send `text` and return the turn. Fail the test if an action fails."""
        with fail_without_traceback():
            return _require_no_errors(
                self._bot.send_message(self._sender, text, {**self._metadata, **(metadata or {})})
            )


class Tester:
    __test__ = False  # pytest would otherwise collect this class from a module that imports it

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self.personas = bot.database.personas  # changes are reverted at the end of the test

    def test(self, *paths: str | Path) -> list[Result]:
        """Run the cases in `paths` as `persona test` does. Fail the test with its report unless all pass."""
        with fail_without_traceback():
            found = find_tests([Path(path) for path in paths])
            for note in describe_skipped_files(found):
                warnings.warn(note, stacklevel=2)
            results = list(run_cases(self._bot, read_cases(found.tests, self._bot.vocabulary)))
        if failures := [describe_failure(result) for result in results if result.failure]:
            pytest.fail("\n\n".join([*failures, summarize_results(results)]), pytrace=False)
        return results

    def conversation(
        self, slots: Mapping[str, Any] | None = None, metadata: Mapping[str, Any] | None = None
    ) -> Conversation:
        return Conversation(self._bot, slots or {}, metadata or {})


def _require_no_errors(turn: Turn) -> Turn:
    if turn.errors:
        pytest.fail(escape_unprintable("\n".join(turn.errors)), pytrace=False)
    return turn
