"""The routes that are not channels: the health check, the public personas, the widget and its demo page."""

import asyncio
import json
import logging
import re
from functools import cache
from http import HTTPStatus
from pathlib import Path

from sanic import Blueprint, HTTPResponse, Request, response

from persona_rasa.errors import PersonaRasaError
from persona_rasa.redis_queue import RedisLockQueue
from persona_rasa.server.limits import RequestError, UnavailableError
from persona_rasa.tracker_store import open_repositories

logger = logging.getLogger(__name__)
status_routes = Blueprint("persona_status")
widget_routes = Blueprint("persona_widget")

_STORE_TIMEOUT_SECONDS = 5
_MAX_NAME_CHARACTERS = 500  # over any persona name, and under the action server's URL limit once percent-encoded
_FILE_HEADERS = {"Content-Security-Policy": "default-src 'self'", "Cache-Control": "max-age=300"}
_TEXT_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}


@status_routes.route("/health", methods=["GET", "HEAD"])
async def get_health(request: Request) -> HTTPResponse:
    try:
        await check_stores(request.app.ctx.redis_queue)
        await request.app.ctx.agent.action_endpoint.fetch_json("/personas/health")
    except Exception:
        logger.exception("The health check failed.")
        raise UnavailableError from None
    return response.json({"status": "ok"})


@status_routes.get("/personas")
async def list_personas(request: Request) -> HTTPResponse:
    request.app.ctx.access.consume_token(request)
    name = request.args.get("name", "")[:_MAX_NAME_CHARACTERS]
    return response.json(await request.app.ctx.agent.action_endpoint.fetch_json("/personas", name=name))


@widget_routes.get("/")
async def redirect_to_chat(_request: Request) -> HTTPResponse:
    return response.redirect("chat")


@widget_routes.get("/widget.js")
async def get_widget(request: Request) -> HTTPResponse:
    return await _send_file(request, "widget.js")


@widget_routes.get("/chat")
async def get_demo_page(request: Request) -> HTTPResponse:
    return await _send_file(request, "chat.html")


@widget_routes.get("/chat/<name>")
async def get_demo_file(request: Request, name: str) -> HTTPResponse:
    return await _send_file(request, name) if name else response.redirect("../chat")  # the page's links are relative


async def check_stores(redis_queue: RedisLockQueue | None) -> None:
    """Raise `PersonaRasaError` unless every open `ConversationStore`, and `redis_queue`, can accept a turn."""
    checks = [repository.check_transaction() for repository in open_repositories]
    if redis_queue:
        checks.append(asyncio.to_thread(redis_queue.check_connection))
    try:
        await asyncio.wait_for(asyncio.gather(*checks), _STORE_TIMEOUT_SECONDS)
    except asyncio.TimeoutError:
        raise PersonaRasaError(
            f"The database did not respond in {_STORE_TIMEOUT_SECONDS} seconds. "
            "Check that it is available and not locked."
        ) from None


async def _send_file(request: Request, name: str) -> HTTPResponse:
    directory: Path = request.app.ctx.widget_directory
    if name not in {path.name for path in directory.glob("*.*")}:
        raise RequestError(HTTPStatus.NOT_FOUND, "There is no such file.")
    # Without a charset, a browser decodes the script in the embedding page's encoding.
    text_type = _TEXT_TYPES.get(Path(name).suffix)
    mime_type = text_type and f"{text_type}; charset=utf-8"
    if name == "widget.js":
        return response.text(_bundle_widget(directory), content_type=str(mime_type), headers=dict(_FILE_HEADERS))
    return await response.file(directory / name, mime_type=mime_type, headers=dict(_FILE_HEADERS))


@cache
def _bundle_widget(directory: Path) -> str:
    """Replace each `include("name")` in widget.js with parts/name: JavaScript as source, CSS as a string literal."""

    def read_part(match: re.Match[str]) -> str:
        text = (directory / "parts" / match[1]).read_text(encoding="utf-8")
        return json.dumps(text) if match[1].endswith(".css") else text

    return re.sub(r'include\("([\w.]+)"\)', read_part, (directory / "widget.js").read_text(encoding="utf-8"))
