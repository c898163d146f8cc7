"""The single entry point to Rasa's agent. It enforces size, rate and payload rules, and reports failed turns."""

import logging
from http import HTTPStatus

from rasa.core.agent import Agent
from rasa.core.channels.channel import UserMessage
from rasa.core.channels.console import CmdlineInput
from rasa.shared.core.events import BotUttered

from persona_rasa.config import ServerConfig
from persona_rasa.errors import capture_action_errors, raise_store_failures
from persona_rasa.server import payloads
from persona_rasa.server.limits import RateLimiter, RequestError, UnavailableError

logger = logging.getLogger(__name__)


class MessageValidator:
    agent: Agent  # set when the model has loaded, before the server listens

    def __init__(self, config: ServerConfig, host_channels: set[str]) -> None:
        """`host_channels` names the host bot's channels other than REST and Socket.IO."""
        self._config = config
        self._host_channels = host_channels
        self._rate_limiter = RateLimiter(config.rate_limit)

    async def handle_message(self, message: UserMessage) -> None:
        """Return once the turn is stored, or raise `RequestError`."""
        if len(message.text or "") > (limit := self._config.max_message_characters):
            explanation = f"That message is too long. Please keep it to {limit:,} characters."
            raise RequestError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, explanation)
        self._rate_limiter.consume_token(message.sender_id)
        # The actions show private personas to the shell, and Rasa's REST channels let a client name its channel.
        if message.input_channel == CmdlineInput.name():
            message.input_channel = "rest"
        try:
            with capture_action_errors() as action_errors:
                async with raise_store_failures():
                    await self._check_channel_isolation(message)
                    message.text = await self._sanitize_text(message.text or "", message.sender_id)
                    await self.agent.handle_message(message)
        except RequestError:
            raise
        except Exception:
            logger.exception("A message could not be handled.")
            raise UnavailableError from None
        if action_errors:
            raise UnavailableError

    async def handle_host_message(self, message: UserMessage) -> None:
        """Handle a message from a channel that does not catch `RequestError`, and send any error as a reply."""
        try:
            await self.handle_message(message)
        except RequestError as error:
            await message.output_channel.send_text_message(message.sender_id, str(error))

    async def _check_channel_isolation(self, message: UserMessage) -> None:
        """Reject a web client that uses a host channel's sender id. Such ids, like phone numbers, can be guessed."""
        if self._host_channels and message.input_channel not in self._host_channels:
            tracker = await self.agent.tracker_store.retrieve(message.sender_id)
            if tracker and tracker.get_latest_input_channel() in self._host_channels:
                raise RequestError(HTTPStatus.FORBIDDEN, "That sender id cannot be used here. Choose a random one.")

    async def _sanitize_text(self, text: str, sender: str) -> str:
        text = text.encode(errors="replace").decode()  # a client that truncates text can leave a lone surrogate
        if not payloads.is_payload(text):
            return text
        if choice := payloads.normalize_persona_choice(text):
            return choice
        if text in self._config.open_payloads or await self._is_offered_payload(text, sender):
            return text
        return payloads.to_plain_text(text)

    async def _is_offered_payload(self, payload: str, sender: str) -> bool:
        """Search the stored conversation, so that the result is the same after a restart and on every replica."""
        store = self.agent.tracker_store
        for retrieve in (store.retrieve, store.retrieve_full_tracker):  # the window first, which is cheaper
            if (tracker := await retrieve(sender)) is None:
                break
            bot_messages = [event.data for event in tracker.events if isinstance(event, BotUttered)]
            if payload in payloads.find_payloads(bot_messages):
                return True
        return False
