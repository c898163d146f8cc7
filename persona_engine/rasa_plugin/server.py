"""The action server that the launcher starts: the SDK's app in a single process, with the persona routes added.

`python -m rasa_sdk` would spawn a worker and a manager process, and import the actions twice.
"""

import asyncio
import gc
import json
import logging
import os
import signal
import sys
import threading
import warnings
from http import HTTPStatus
from typing import Any

from rasa_sdk import endpoint, utils
from rasa_sdk.executor import ActionExecutor
from rasa_sdk.plugin import plugin_manager
from sanic import HTTPResponse, Request, Sanic, response

from persona_engine.errors import PersonaError
from persona_engine.persona import TRAITS, Persona
from persona_engine.rasa_plugin import DEFAULT_VARIABLE, runtime, server_logs

logger = logging.getLogger("persona_engine.action_server")

MAX_LISTED_PERSONAS = 100
_KEEP_ALIVE_SECONDS = 600  # longer than the client's in Rasa, which could otherwise reuse a connection as it closes


def create_app() -> Sanic:
    """Import the `actions` package and load the engine, so that the server can answer as soon as it listens."""
    executor = ActionExecutor()
    executor.register_package("actions")
    runtime.prepare_process(is_worker=True)
    app = endpoint.create_app(executor, cors_origins=[])
    app.config.KEEP_ALIVE_TIMEOUT = _KEEP_ALIVE_SECONDS
    plugin_manager().hook.attach_sanic_app_extensions(app=app)
    app.on_request(_reject_browsers, priority=1)  # before the SDK's CORS middleware
    app.add_route(_list_personas, "/personas")
    app.add_route(_check_default_persona, "/personas/health")
    app.error_handler.add(PersonaError, _report_unavailable)
    return app


def _reject_browsers(request: Request) -> HTTPResponse | None:
    """Any web page can reach loopback. A browser sends Origin with a POST, or a foreign Host after DNS rebinding."""
    if "origin" in request.headers or request.host.partition(":")[0] not in ("127.0.0.1", "localhost"):
        return response.json({"error": "This server is not for browsers."}, HTTPStatus.FORBIDDEN)
    return None


async def _list_personas(request: Request) -> HTTPResponse:
    return response.json({"personas": await asyncio.to_thread(_describe_public_personas, request.args.get("name"))})


async def _check_default_persona(_request: Request) -> HTTPResponse:
    await asyncio.to_thread(runtime.get_store().default)
    return response.json({"status": "ok"})


def _report_unavailable(_request: Request, error: PersonaError) -> HTTPResponse:
    logger.error("%s", error)
    return response.json({"error": str(error)}, HTTPStatus.SERVICE_UNAVAILABLE)


def _describe_public_personas(name: str | None) -> list[dict[str, Any]]:
    """Describe the public persona `name`, or with no `name`, the public personas with the default first."""
    if not (personas := runtime.get_store().first(MAX_LISTED_PERSONAS, public_only=True)):
        return []
    default = _find_public_persona(os.environ.get(DEFAULT_VARIABLE)) or personas[0]
    others = [persona for persona in personas if persona.name != default.name]
    selected = [_find_public_persona(name)] if name else [default, *others][:MAX_LISTED_PERSONAS]
    return [
        {
            "name": persona.name,
            "description": persona.description,
            "default": persona.name == default.name,
            "traits": dict(zip(TRAITS, persona.scores, strict=True)),
        }
        for persona in selected
        if persona
    ]


def _find_public_persona(name: str | None) -> Persona | None:
    persona = runtime.get_store().find(name) if name else None
    return persona if persona and persona.public else None


def _monitor_parent_process(pipe: int) -> None:
    """Kill this process group when the launcher's end of `pipe` closes."""
    os.read(pipe, 1)
    os.killpg(0, signal.SIGKILL)


def main() -> None:
    config = json.loads(os.environ.pop("PERSONA_RASA_CONFIG"))
    threading.Thread(target=_monitor_parent_process, args=[config["parent_pipe"]], daemon=True).start()
    gc.disable()  # loading allocates many objects and almost no garbage
    sys.path.insert(0, config["project"])
    if config["redact_logs"]:
        server_logs.configure_logging()
    else:
        utils.configure_colored_logging(None)
        utils.update_sanic_log_level()
    app = create_app()
    if config["redact_logs"]:
        server_logs.enable_redaction()
    # The SDK warns on every call that its minor version differs from Rasa's. The HTTP protocol is the same.
    warnings.filterwarnings("ignore", message="Your versions of rasa and rasa_sdk")
    gc.freeze()  # otherwise each full collection traverses every loaded object and delays a turn
    gc.enable()
    app.run(config["host"], config["port"], single_process=True, access_log=False, motd=False)


if __name__ == "__main__":
    main()
