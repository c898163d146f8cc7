"""The entry point of Rasa's process under `persona serve`. It listens once the action server is ready."""

import os
import socket
import sys
import threading
from typing import Any

import structlog

from persona_rasa import startup
from persona_rasa.config import ServerConfig, read_config
from persona_rasa.errors import PersonaRasaError, hide_startup_tracebacks
from persona_rasa.server import logs


def run_server(config: ServerConfig, actions_ready: threading.Event) -> None:
    sys.path[0] = str(config.project)  # for the host bot's channels and components
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    logs.configure_logging()
    structlog.configure(
        processors=[logs.render_structured_event],
        logger_factory=structlog.stdlib.LoggerFactory(),
        wrapper_class=structlog.make_filtering_bound_logger(logs.get_log_level()),
        cache_logger_on_first_use=True,
    )
    startup.optimize_imports()

    from rasa.shared.exceptions import RasaException
    from rasa.utils.tensorflow.environment import setup_tf_environment

    from persona_rasa.server.app import create_app

    setup_tf_environment()
    try:
        app = create_app(config)
    except RasaException as error:
        raise PersonaRasaError(str(error)) from None

    @app.before_server_start
    async def wait_for_actions(*_: Any) -> None:
        startup.resume_garbage_collection()
        actions_ready.wait()
        _require_free_port(config)

    @app.after_server_start
    async def announce_url(*_: Any) -> None:
        logs.enable_redaction()
        if app.ctx.has_rest_channel:
            print(f"Listening on {config.url}. Try it at {config.url}/chat, and stop it with Ctrl-C.", flush=True)
        else:
            print(f"Listening on {config.url}. Stop it with Ctrl-C.")
            print(
                "credentials.yml does not list the REST channel, so there is no REST route, widget or /chat. "
                "Adding `rest:` to it brings them back.",
                flush=True,
            )

    hide_startup_tracebacks()
    app.run(config.host, config.port, access_log=False, motd=False, backlog=1024)


def _require_free_port(config: ServerConfig) -> None:
    """Another process may have bound the port since the launcher checked it. Sanic would exit with status 0."""
    try:
        family, _, _, _, address = socket.getaddrinfo(config.host, config.port, type=socket.SOCK_STREAM)[0]
        socket.create_server(address, family=family).close()
    except OSError as error:
        raise PersonaRasaError(
            f"Cannot listen on {config.url}: {os.strerror(error.errno or 0)}. Choose another --port or --host."
        ) from None


def main() -> None:
    startup.block_engine_import()
    config = read_config()
    actions_ready = startup.monitor_parent_process(config["parent_pipe"])
    try:
        run_server(ServerConfig.from_dict(config["server"]), actions_ready)
    except PersonaRasaError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
