"""A keep-alive client for the action server. Rasa's `EndpointConfig` opens a session and a connection per call."""

import json
from functools import cached_property
from typing import Any

import aiohttp
from rasa.utils.endpoints import ClientResponseError, EndpointConfig
from typing_extensions import override

_ACTION_TIMEOUT_SECONDS = 50  # under Sanic's 60-second response timeout, so that the visitor receives an error
_QUERY_TIMEOUT_SECONDS = 15  # over the action server's 10-second database timeout


class ActionEndpoint(EndpointConfig):
    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            headers=self.headers,
            timeout=aiohttp.ClientTimeout(total=_ACTION_TIMEOUT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    @override
    async def request(self, *_arguments: Any, **options: Any) -> Any:
        async with self._session.post(self.url, json=options["json"]) as reply:
            body = await reply.read()
        if not reply.ok:
            raise ClientResponseError(reply.status, reply.reason, body)
        return json.loads(body)

    async def fetch_json(self, path: str, **query: str) -> Any:
        """GET `path` from the action server. An error status raises."""
        url = self.url.removesuffix("/webhook") + path
        async with self._session.get(url, params=query, timeout=_QUERY_TIMEOUT_SECONDS, raise_for_status=True) as reply:
            return await reply.json()

    async def close_session(self) -> None:
        await self._session.close()
