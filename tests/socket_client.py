"""A Socket.IO client that uses the same events as chat widgets."""

import asyncio
from contextlib import asynccontextmanager, suppress

import aiohttp
import socketio

_TIMEOUT_SECONDS = 120


class SocketClient:
    def __init__(self, http_session, reply_event):
        self.http_session = http_session
        self.socket = socketio.AsyncClient(reconnection=False, http_session=http_session, handle_sigint=False)
        self.replies, self._session_ids = asyncio.Queue(), asyncio.Queue()
        self.socket.on(reply_event, self.replies.put_nowait)
        self.socket.on("session_confirm", self._session_ids.put_nowait)
        self.session_id = None

    async def open_session(self, session_id=None):
        await self.socket.emit("session_request", {"session_id": session_id})
        self.session_id = await asyncio.wait_for(self._session_ids.get(), _TIMEOUT_SECONDS)
        return self.session_id

    async def receive_reply(self):
        return await asyncio.wait_for(self.replies.get(), _TIMEOUT_SECONDS)

    async def send_message(self, text, **fields):
        """Return the first reply."""
        await self.socket.emit("user_uttered", {"message": text, "session_id": self.session_id, **fields})
        return await self.receive_reply()

    async def drop_connection(self):
        """Close the TCP connection without a close frame, as a network failure does."""
        await self.socket.eio.queue.join()
        await self.http_session.close()


@asynccontextmanager
async def connect_socket(server, reply_event="bot_uttered", transports=("websocket",), headers=None, auth=None):
    async with aiohttp.ClientSession() as http_session:
        client = SocketClient(http_session, reply_event)
        try:
            await client.socket.connect(
                server.url, headers or {}, auth, transports=list(transports), wait_timeout=_TIMEOUT_SECONDS
            )
            yield client
        finally:
            with suppress(TimeoutError):  # a polling client would wait 30 seconds for its pending request
                await asyncio.wait_for(client.socket.disconnect(), 1)
