"""The JSON configuration that the launcher passes in `PERSONA_RASA_CONFIG`. A stock `rasa run` has none."""

import json
import os
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any

CONFIG_VARIABLE = "PERSONA_RASA_CONFIG"
LOOPBACK = "127.0.0.1"


def read_config() -> dict[str, Any]:
    """Return the configuration. Its keys, each optional, are `database`, `parent_pipe` and `server`."""
    return json.loads(os.environ.get(CONFIG_VARIABLE) or "{}")


@dataclass(frozen=True)
class ServerConfig:
    """The `server` section, which the launcher has validated."""

    host: str
    port: int
    url: str
    origins: frozenset[str]
    rate_limit: int  # messages per minute per sender; 0 disables the limit
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...]
    open_payloads: frozenset[str]
    max_message_characters: int
    project: Path
    model: Path
    endpoints_file: Path
    default_credentials_file: Path
    widget_directory: Path

    @classmethod
    def from_dict(cls, section: dict[str, Any]) -> "ServerConfig":
        path_keys = ("project", "model", "endpoints_file", "default_credentials_file", "widget_directory")
        converted: dict[str, Any] = {key: Path(section[key]) for key in path_keys}
        converted |= {key: frozenset(section[key]) for key in ("origins", "open_payloads")}
        converted["trusted_proxies"] = tuple(map(ip_network, section["trusted_proxies"]))
        return cls(**section | converted)
