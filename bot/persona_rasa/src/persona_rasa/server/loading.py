"""Loads the bot's channels, endpoints and model. A failure that Rasa would only log is an error here."""

from asyncio import AbstractEventLoop
from pathlib import Path
from typing import Any

from rasa.core.agent import Agent, load_agent
from rasa.core.channels import BUILTIN_CHANNELS
from rasa.core.channels.channel import InputChannel
from rasa.core.utils import AvailableEndpoints
from rasa.plugin import plugin_manager
from rasa.shared.utils.common import class_from_module_path
from rasa.shared.utils.io import read_config_file
from rasa.utils.endpoints import EndpointConfig

from persona_rasa.endpoints import LOCK_STORE, TRACKER_STORE, StrictStorePlugin, translate_class_paths
from persona_rasa.errors import PersonaRasaError
from persona_rasa.server.action_endpoint import ActionEndpoint
from persona_rasa.server.channels import RestChannel, SocketChannel
from persona_rasa.server.processor import OptimizedProcessor

WEB_CHANNELS = {channel.name(): channel for channel in (RestChannel, SocketChannel)}


def load_channels(credentials_file: Path, default_credentials_file: Path) -> list[InputChannel]:
    """Return only the channels that `credentials_file` lists, or the default channels if it does not exist.

    A listed channel inherits any default option that it does not set.
    """
    defaults = read_config_file(default_credentials_file)
    credentials = read_config_file(credentials_file) if credentials_file.exists() else defaults
    channels = []
    for name, options in credentials.items():
        if not isinstance(options, dict | None):
            raise PersonaRasaError(f"In credentials.yml, {name} must be empty or a mapping of options. Correct it.")
        if name != "cmdline":
            options = {**defaults[name], **(options or {})} if defaults.get(name) else options
            channels.append(_get_channel_class(name).from_credentials(options))
    return channels


def load_endpoints(file: Path) -> AvailableEndpoints:
    """Read `file`. The tracker store and the lock store default to this package's."""
    endpoints = AvailableEndpoints.read_endpoints(str(translate_class_paths(file)))
    endpoints.action = ActionEndpoint(endpoints.action.url, headers=endpoints.action.headers, **endpoints.action.kwargs)
    endpoints.tracker_store = endpoints.tracker_store or EndpointConfig(type=TRACKER_STORE)
    endpoints.lock_store = endpoints.lock_store or EndpointConfig(type=LOCK_STORE)
    return endpoints


async def load_model(model: Path, endpoints: AvailableEndpoints, loop: AbstractEventLoop) -> Agent:
    plugin_manager().register(StrictStorePlugin(wrap_operations=True))
    agent = await load_agent(str(model), endpoints=endpoints, loop=loop)
    if not agent.is_ready():
        raise PersonaRasaError(f"Rasa could not load its model. Delete {model}, and it will be built again.")
    agent.processor = OptimizedProcessor(agent.processor)
    return agent


def _get_channel_class(name: str) -> Any:
    try:
        return WEB_CHANNELS.get(name) or BUILTIN_CHANNELS.get(name) or class_from_module_path(name)
    except (AttributeError, ImportError) as error:
        raise PersonaRasaError(
            f"credentials.yml names {name}, which cannot be loaded: {str(error).rstrip('.')}. "
            "Check the name, and list any package that it needs in requirements-rasa.txt."
        ) from None
