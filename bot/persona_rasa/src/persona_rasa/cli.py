"""Rasa's command line, as `persona rasa`, `persona chat`, `persona test` and the model build run it."""

import asyncio
import logging
import sys
import threading
from argparse import Namespace
from http import HTTPStatus
from pathlib import Path
from typing import Any

from pluggy import HookimplMarker
from sanic import HTTPResponse, Request, Sanic, response

from persona_rasa import startup
from persona_rasa.config import LOOPBACK, read_config
from persona_rasa.errors import PersonaRasaError, hide_startup_tracebacks

hookimpl = HookimplMarker("rasa")


class SafeDefaultsPlugin:
    """Binds every server to loopback unless `--interface` is given, and translates renamed store class paths."""

    @hookimpl
    def refine_cli(self, subparsers: Any) -> None:
        for command in ("run", "shell"):
            subparsers.choices[command].set_defaults(interface=LOOPBACK)

    @hookimpl
    def configure_commandline(self, cmdline_arguments: Namespace) -> None:
        from persona_rasa.endpoints import translate_class_paths

        if hasattr(cmdline_arguments, "endpoints"):
            endpoints_file = Path(cmdline_arguments.endpoints or "endpoints.yml")
            if endpoints_file.is_file():
                cmdline_arguments.endpoints = str(translate_class_paths(endpoints_file))
        if not hasattr(cmdline_arguments, "interface"):
            _force_loopback()


class ManagedServerPlugin:
    """Adds listeners to a server that only the launcher uses. Rasa passes its arguments to `serve_application`."""

    def __init__(self, actions_ready: threading.Event) -> None:
        self._actions_ready = actions_ready

    @hookimpl
    def configure_commandline(self, cmdline_arguments: Namespace) -> None:
        cmdline_arguments.server_listeners = [
            (self._register_middleware, "before_server_start"),
            (self._wait_for_actions, "after_server_start"),
        ]

    async def _register_middleware(self, app: Sanic, _loop: asyncio.AbstractEventLoop) -> None:
        app.register_middleware(_reject_browsers, "request")

    async def _wait_for_actions(self, app: Sanic, loop: asyncio.AbstractEventLoop) -> None:
        def stop_on_failure(task: asyncio.Task) -> None:
            error = None if task.cancelled() else task.exception()
            if isinstance(error, EOFError):
                app.stop()
            elif error:
                raise SystemExit(f"{type(error).__name__}: {error}")

        # One of these tasks is the shell's prompt. Rasa would keep running after Ctrl-D or an error ends it.
        for task in asyncio.all_tasks(loop):
            task.add_done_callback(stop_on_failure)
        # This blocks the event loop deliberately: no prompt is shown and no message is accepted until then.
        self._actions_ready.wait()


def _reject_browsers(request: Request) -> HTTPResponse | None:
    """Any web page can reach loopback. A browser sends Origin with a POST, or a foreign Host after DNS rebinding."""
    is_local_host = request.headers.get("host", "").split(":")[0] in (LOOPBACK, "localhost")
    if is_local_host and "origin" not in request.headers:
        return None
    return response.json({"error": "This server is not for browsers."}, HTTPStatus.FORBIDDEN)


def _force_loopback() -> None:
    """`rasa interactive` and `rasa init` have no `--interface`, and start their servers on 0.0.0.0."""
    run_server = Sanic.run

    def run_on_loopback(app: Sanic, **options: Any) -> None:
        options["host"] = LOOPBACK
        run_server(app, **options)

    Sanic.run = run_on_loopback  # type: ignore[method-assign,assignment]


def main() -> None:
    startup.block_engine_import()
    plugins: list[object] = [SafeDefaultsPlugin()]
    if (parent_pipe := read_config().get("parent_pipe")) is not None:
        plugins.append(ManagedServerPlugin(startup.monitor_parent_process(parent_pipe)))
        logging.basicConfig()  # to standard error, the log file; Rasa would otherwise log into the chat
    hide_startup_tracebacks()
    startup.optimize_imports()

    from rasa.__main__ import main as run_rasa
    from rasa.plugin import plugin_manager

    from persona_rasa.endpoints import StrictStorePlugin

    for plugin in (*plugins, StrictStorePlugin(wrap_operations=False)):
        plugin_manager().register(plugin)
    startup.resume_garbage_collection()
    try:
        run_rasa()
    except PersonaRasaError as error:
        sys.exit(f"{type(error).__name__}: {error}")


if __name__ == "__main__":
    main()
