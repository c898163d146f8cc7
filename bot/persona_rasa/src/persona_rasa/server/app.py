"""Builds the Sanic app around Rasa's agent and channels. It has none of Rasa's HTTP API."""

import logging
from asyncio import Transport
from http import HTTPStatus
from typing import Any, cast

from sanic import HTTPResponse, Request, Sanic, response
from sanic.exceptions import SanicException

from persona_rasa.config import ServerConfig
from persona_rasa.redis_queue import RedisLockQueue
from persona_rasa.server.access import AccessControl
from persona_rasa.server.channels import RestChannel
from persona_rasa.server.limits import MAX_BODY_BYTES, RequestError, UnavailableError
from persona_rasa.server.loading import WEB_CHANNELS, load_channels, load_endpoints, load_model
from persona_rasa.server.routes import status_routes, widget_routes
from persona_rasa.server.validator import MessageValidator

logger = logging.getLogger(__name__)

_KEEP_ALIVE_SECONDS = 120  # longer than a proxy's, which could otherwise reuse a connection as it closes


def create_app(config: ServerConfig) -> Sanic:
    endpoints = load_endpoints(config.endpoints_file)
    app = Sanic("persona", configure_logging=False)
    app.config.update(
        REQUEST_MAX_SIZE=MAX_BODY_BYTES,
        WEBSOCKET_MAX_SIZE=MAX_BODY_BYTES,
        WEBSOCKET_PING_INTERVAL=None,  # Socket.IO has its own pings
        KEEP_ALIVE_TIMEOUT=_KEEP_ALIVE_SECONDS,
    )
    app.ctx.redis_queue = RedisLockQueue.from_environment()
    if app.ctx.redis_queue:
        app.ctx.redis_queue.check_connection()
    app.ctx.access = AccessControl(config)
    app.ctx.access.register_middleware(app)
    app.error_handler.add(Exception, _to_error_response)
    app.blueprint(status_routes)

    app.ctx.input_channels = load_channels(config.project / "credentials.yml", config.default_credentials_file)
    channel_names = {channel.name() for channel in app.ctx.input_channels}
    validator = MessageValidator(config, channel_names - WEB_CHANNELS.keys())
    for channel in app.ctx.input_channels:
        is_web_channel = type(channel) in WEB_CHANNELS.values()
        on_new_message = validator.handle_message if is_web_channel else validator.handle_host_message
        app.blueprint(channel.blueprint(on_new_message), url_prefix=f"/webhooks/{channel.url_prefix()}")

    app.ctx.has_rest_channel = RestChannel.name() in channel_names
    if app.ctx.has_rest_channel:  # the widget sends its messages over REST
        app.ctx.widget_directory = config.widget_directory
        app.blueprint(widget_routes)

    @app.before_server_start
    async def load_agent(_app: Sanic, loop: Any) -> None:
        app.ctx.agent = validator.agent = await load_model(config.model, endpoints, loop)

    @app.after_server_stop
    async def close_connections(_app: Sanic, _loop: Any) -> None:
        await validator.agent.action_endpoint.close_session()
        if broker := validator.agent.tracker_store.event_broker:
            await broker.close()

    return app


def _to_error_response(request: Request, cause: Exception) -> HTTPResponse:
    if isinstance(cause, RequestError):
        error = cause
    elif isinstance(cause, SanicException) and cause.status_code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        error = RequestError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"That request is over {MAX_BODY_BYTES:,} bytes.")
    elif isinstance(cause, SanicException) and cause.status_code < HTTPStatus.INTERNAL_SERVER_ERROR:
        status = HTTPStatus(cause.status_code)
        error = RequestError(status, f"{status.description or status.phrase}.")
    else:
        if not cast(Transport, request.transport).is_closing():  # Sanic reports a client's disconnect as an error
            logger.error("A request could not be handled.", exc_info=cause)
        error = UnavailableError()
    headers = {"Retry-After": str(error.retry_seconds)} if error.retry_seconds else None
    return response.json({"error": str(error)}, error.status, headers)
