"""REST and Socket.IO clients that measure turn latency."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from uuid import uuid4

import aiohttp

_PING, _PONG, _CONNECT, _EVENT, _ACKNOWLEDGEMENT = "2", "3", "40", "421", "431"

type SendMessage = Callable[[str], Awaitable[float]]  # sends a text, and returns the turn's latency in seconds
type ClientFactory = Callable[[str], AbstractAsyncContextManager[SendMessage]]


@asynccontextmanager
async def connect_rest_client(url: str, sender: str | None = None) -> AsyncIterator[SendMessage]:
    sender = sender or uuid4().hex
    async with aiohttp.ClientSession(raise_for_status=True) as session:

        async def send_message(text: str) -> float:
            start = time.perf_counter()
            async with session.post(
                f"{url}/webhooks/rest/webhook", json={"sender": sender, "message": text}
            ) as response:
                await response.read()
            return time.perf_counter() - start

        yield send_message


@asynccontextmanager
async def connect_socket_client(url: str) -> AsyncIterator[SendMessage]:
    """Write the Socket.IO frames directly, which minimizes the client's share of the CPU."""
    socket_url = f"{url}/socket.io/?EIO=4&transport=websocket"
    async with aiohttp.ClientSession() as session, session.ws_connect(socket_url) as socket:

        async def exchange_frame(frame: str, expected_prefix: str) -> float:
            start = time.perf_counter()
            await socket.send_str(frame)
            while not (received := await socket.receive_str()).startswith(expected_prefix):
                if received == _PING:
                    await socket.send_str(_PONG)
            return time.perf_counter() - start

        await socket.receive_str()
        await exchange_frame(_CONNECT, _CONNECT)
        # The stock bot sends no reply, so a turn ends at the acknowledgement, which follows any replies.
        yield lambda text: exchange_frame(_EVENT + json.dumps(["user_uttered", {"message": text}]), _ACKNOWLEDGEMENT)


async def run_conversation(url: str, messages: Iterable[str], sender: str | None = None) -> list[float]:
    async with connect_rest_client(url, sender) as send_message:
        return [await send_message(text) for text in messages]


async def run_concurrent_clients(
    connect_client: ClientFactory, url: str, scripts: Sequence[Sequence[str]]
) -> tuple[float, list[float]]:
    """Run one client per script concurrently. Return the wall time per message, and every turn's latency."""

    async def run_script(send_message: SendMessage, script: Sequence[str]) -> list[float]:
        return [await send_message(text) for text in script]

    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(connect_client(url)) for _ in scripts]
        start = time.perf_counter()
        latencies = [
            latency
            for latencies in await asyncio.gather(*map(run_script, clients, scripts, strict=True))
            for latency in latencies
        ]
        return (time.perf_counter() - start) / len(latencies), latencies
