"""The REST and Socket.IO channels. Unlike Rasa's, they report an invalid or failed request to the client."""

import json
import secrets
from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from rasa.core.channels.channel import CollectingOutputChannel, UserMessage, decode_bearer_token
from rasa.core.channels.rest import RestInput
from rasa.core.channels.socketio import SocketIOInput, SocketIOOutput
from rasa.utils.endpoints import bool_arg
from sanic import Blueprint, HTTPResponse, Request, response
from typing_extensions import override

from persona_rasa.server.limits import RequestError
from persona_rasa.server.messages import parse_message, parse_object, parse_sender
from persona_rasa.server.payloads import GREETING

MessageHandler = Callable[[UserMessage], Awaitable[None]]
EventHandler = Callable[[str, dict[str, Any], dict[str, Any]], Awaitable[None]]  # socket id, connection state, data


class RestChannel(RestInput):
    @override
    def blueprint(self, on_new_message: MessageHandler) -> Blueprint:
        routes = Blueprint("persona_rest")

        @routes.get("/")
        async def get_status(_request: Request) -> HTTPResponse:
            return response.json({"status": "ok"})

        @routes.post("/webhook")
        async def receive_message(request: Request) -> HTTPResponse:
            body, output = parse_object(request.body, "request"), CollectingOutputChannel()
            await on_new_message(
                parse_message(body.get("sender"), body.get("message"), body.get("metadata"), output, self.name())
            )
            if bool_arg(request, "stream", default=False):
                lines = "".join(f"{json.dumps(message)}\n" for message in output.messages)
                return response.text(lines, content_type="text/event-stream")
            return response.json(output.messages)

        return routes


class BufferedSocketOutput(SocketIOOutput):
    """Buffers a turn's replies until the turn is stored. Later replies, from a reminder, are sent immediately."""

    def __init__(self, emit: Callable[[Any], Awaitable[None]]) -> None:
        self._emit = emit
        self._buffer: deque[Any] = deque()
        self._is_buffering = True

    async def flush_buffer(self) -> None:
        self._is_buffering = False
        while self._buffer:
            await self._emit(self._buffer.popleft())

    @override
    async def send_custom_json(self, recipient_id: str, json_message: dict[str, Any], **kwargs: Any) -> None:
        # Rasa passes these keys to `emit` as arguments, so existing bots wrap their JSON in `data`.
        is_wrapped = isinstance(json_message, dict) and "data" in json_message
        await self._send_message(recipient_id, json_message["data"] if is_wrapped else {"custom": json_message})

    @override
    async def _send_message(self, socket_id: str, response: Any) -> None:
        self._buffer.append(response)
        if not self._is_buffering:
            await self.flush_buffer()


class SocketChannel(SocketIOInput):
    """Replies go to the socket that sent the message, never to a room that another client could join."""

    @override
    def blueprint(self, on_new_message: MessageHandler) -> Blueprint:
        routes = super().blueprint(on_new_message)
        self._on_new_message = on_new_message
        self.sio.on("connect", self._authenticate_client, self.namespace)
        self._register_handler("session_request", self._confirm_session)
        self._register_handler(self.user_message_evt, self._receive_message)
        return routes

    async def _authenticate_client(self, _socket_id: str, _connection: dict[str, Any], auth: Any = None) -> bool:
        """Return whether to accept the connection. Rasa's handler raises, and sends no refusal, on malformed `auth`."""
        if not self.jwt_key:
            return True
        token = auth.get("token") if isinstance(auth, dict) else None
        return isinstance(token, str) and bool(decode_bearer_token(token, self.jwt_key, self.jwt_algorithm))

    def _register_handler(self, event: str, handler: EventHandler) -> None:
        async def handle_event(socket_id: str, data: Any = None, *_extra: Any) -> None:
            if (connection := self.sio.get_environ(socket_id, self.namespace)) is None:
                return
            try:
                request = connection["sanic.request"]
                request.app.ctx.access.consume_token(request)
                await handler(socket_id, connection, parse_object(data or {}, "event"))
            except RequestError as error:  # sent as a bot message, which every widget displays
                await self._emit_event(socket_id, self.bot_message_evt, {"text": str(error)})

        self.sio.on(event, handle_event, self.namespace)

    async def _confirm_session(self, socket_id: str, connection: dict[str, Any], data: dict[str, Any]) -> None:
        sender = self._resolve_sender(connection, data)
        await self._emit_event(socket_id, "session_confirm", data.get("session_id") or sender)

    async def _receive_message(self, socket_id: str, connection: dict[str, Any], data: dict[str, Any]) -> None:
        output = BufferedSocketOutput(partial(self._emit_event, socket_id, self.bot_message_evt))
        metadata = data.get(self.metadata_key) or data.get("customData") or data.get("metadata")
        # rasa-webchat sends its `initPayload` on opening, even if that is undefined.
        text = GREETING if data.get("message") is None else data["message"]
        sender = self._resolve_sender(connection, data)
        await self._on_new_message(parse_message(sender, text, metadata, output, self.name()))
        await output.flush_buffer()

    def _resolve_sender(self, connection: dict[str, Any], data: dict[str, Any]) -> str:
        if self.session_persistence and data.get("session_id"):
            connection["sender"] = parse_sender(data["session_id"])
        return connection.setdefault("sender", secrets.token_hex(16))

    async def _emit_event(self, socket_id: str, event: str, content: Any) -> None:
        await self.sio.emit(event, content, to=socket_id, namespace=self.namespace)
