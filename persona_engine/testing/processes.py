"""Runs Rasa and the action server for tests, isolated from the bot's real stores, brokers and channels."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

from persona_engine.dialogue import responses
from persona_engine.errors import PersonaError
from persona_engine.launcher import LOOPBACK
from persona_engine.launcher.bot import Endpoints, RunningBot, read_endpoints, start_bot
from persona_engine.launcher.rasa_model import ensure_rasa_model
from persona_engine.model.prepare import prepare_model
from persona_engine.storage.urls import URL_VARIABLE
from persona_engine.testing import CHANNEL
from persona_engine.testing.database import ScratchDatabase
from persona_engine.testing.turn import Turn

_CHANNEL_CLASS = "persona_rasa.testing_channel.TestChannel"
_TRACKER_STORE_CLASS = "persona_rasa.tracker_store.ConversationStore"
# These endpoints affect the replies. The others are stores, brokers and model servers.
_KEPT_ENDPOINTS = ("action_endpoint", "nlg", "nlu")
# The persona actions catch their own errors and send these responses, whose names survive rewording.
_FAILURE_RESPONSES = (responses.FAILED.response, responses.NO_DATABASE.response)
_TURN_TIMEOUT_SECONDS = 600  # longer than Rasa's five-minute action timeout
_MAX_LOG_LINES = 12


@dataclass(frozen=True)
class BotClient:
    bot: RunningBot
    run_directory: Path

    def run_turn(self, sender: str, text: str | None, metadata: dict[str, Any], slots: dict[str, Any]) -> Turn:
        """Send `text`, or start the session with `slots` if it is None. Errors include the action server's log."""
        for process in (self.bot.rasa, self.bot.action_server):
            if not process.is_running:
                raise process.create_exit_error()
        log_file = self.run_directory / "actions.log"
        log_offset = log_file.stat().st_size
        turn = Turn(**self._post_turn({"sender": sender, "text": text, "metadata": metadata, "slots": slots}))
        errors = turn.errors + [f"The persona failed: {name}" for name in turn.responses if name in _FAILURE_RESPONSES]
        if not errors:
            return turn
        log_lines = log_file.read_bytes()[log_offset:].decode(errors="replace").strip().splitlines()
        if len(log_lines) > _MAX_LOG_LINES:  # the first line may name the error, and the last ones give its location
            log_lines = [log_lines[0], "...", *log_lines[2 - _MAX_LOG_LINES :]]
        return replace(turn, errors=errors + [f"| {line}" for line in log_lines])

    def _post_turn(self, body: dict[str, Any]) -> Any:
        try:
            with closing(HTTPConnection(LOOPBACK, self.bot.port, timeout=_TURN_TIMEOUT_SECONDS)) as connection:
                connection.request("POST", f"/webhooks/{CHANNEL}/turn", json.dumps(body))
                reply = connection.getresponse()
                if reply.status == HTTPStatus.OK:
                    return json.load(reply)
                cause = reply.reason
        except (OSError, HTTPException) as error:
            cause = str(error)
        raise PersonaError(f"Rasa did not answer: {cause}. See the log: {self.run_directory / 'rasa.log'}")


@contextmanager
def start_isolated_bot(
    project: Path, working_directory: Path, run_directory: Path, database: ScratchDatabase
) -> Iterator[BotClient]:
    """The action server runs in `working_directory`, which selects the persona files."""
    prepare_model()
    model = ensure_rasa_model(project)
    credentials_file = run_directory / "credentials.yml"  # replaces the bot's, which may reference unset secrets
    credentials_file.write_text("{}")
    command = ("run", "--connector", _CHANNEL_CLASS, "--credentials", credentials_file)
    # The log level must include errors, which is one way that failed actions are detected.
    environment = {URL_VARIABLE: database.url, "PERSONA_REDIS_URL": "", "LOG_LEVEL": "WARNING", "NO_COLOR": "1"}
    endpoints = _isolate_endpoints(read_endpoints(project / "endpoints.yml"))
    with start_bot(
        command, project, model, endpoints, run_directory, environment, str(database.file), working_directory
    ) as bot:
        yield BotClient(bot, run_directory)


def _isolate_endpoints(endpoints: Endpoints) -> Endpoints:
    """Replace a configured tracker store with Rasa's in-memory one. Otherwise use the store of `persona serve`."""
    kept = {name: endpoints[name] for name in _KEPT_ENDPOINTS if name in endpoints}
    return kept if endpoints.get("tracker_store") else {**kept, "tracker_store": {"type": _TRACKER_STORE_CLASS}}
