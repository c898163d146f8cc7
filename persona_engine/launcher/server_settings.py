"""Validates the options and environment variables of `persona serve`, and converts them to Rasa's configuration."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from ipaddress import ip_network
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from persona_engine.errors import PersonaError
from persona_engine.limits import MAX_MESSAGE_CHARACTERS
from persona_engine.paths import SHIPPED_PROJECT

_DEFAULT_RATE_LIMIT = "60"
_DEFAULT_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class ServerSettings:
    host: str
    port: int
    origins: list[str]
    rate_limit: int  # messages per minute per sender; 0 disables the limit
    trusted_proxies: list[str]
    open_payloads: list[str]

    @classmethod
    def from_options(cls, host: str, port: int, origins: Iterable[str]) -> Self:
        """Combine the command's options with the `PERSONA_*` variables. An invalid value raises `PersonaError`."""
        origins = list(map(_normalize_origin, origins))
        return cls(host, port, origins, _read_rate_limit(), _read_trusted_proxies(), _read_open_payloads())

    def to_config(self, project: Path, model: Path, endpoints_file: Path) -> dict[str, Any]:
        """Return the JSON section that `persona_rasa.config.ServerConfig` reads."""
        return asdict(self) | {
            "url": f"http://{_format_host(self.host)}:{self.port}",
            "max_message_characters": MAX_MESSAGE_CHARACTERS,
            "project": str(project),
            "model": str(model),
            "endpoints_file": str(endpoints_file),
            "default_credentials_file": str(SHIPPED_PROJECT / "bot" / "credentials.yml"),
            "widget_directory": str(SHIPPED_PROJECT / "bot" / "widget"),
        }


def _normalize_origin(url: str) -> str:
    """Return `url` as a browser sends it in the Origin header. `*` allows every origin."""
    if url == "*":
        return url
    with suppress(ValueError):
        parts = urlsplit(url.strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        if parts.scheme and re.fullmatch(r"[\w.:-]+", host):
            port_suffix = "" if port in (None, _DEFAULT_PORTS.get(parts.scheme)) else f":{port}"
            return f"{parts.scheme}://{_format_host(host)}{port_suffix}"
    raise PersonaError(f"--allow-origin {url} is not a single origin. Write it like https://www.example.com.")


def _format_host(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _read_rate_limit() -> int:
    value = os.environ.get("PERSONA_RATE_LIMIT", "").strip() or _DEFAULT_RATE_LIMIT
    if not value.isdecimal():
        raise PersonaError(
            f"PERSONA_RATE_LIMIT is {value!r}. Give an integer of messages per minute, or 0 for no limit."
        )
    return int(value)


def _read_trusted_proxies() -> list[str]:
    try:
        return [str(ip_network(value, strict=False)) for value in _read_list("PERSONA_TRUSTED_PROXIES")]
    except ValueError as error:
        raise PersonaError(f"PERSONA_TRUSTED_PROXIES: {error}. Write it like 127.0.0.1,10.0.0.0/8.") from None


def _read_open_payloads() -> list[str]:
    payloads = _read_list("PERSONA_OPEN_PAYLOADS")
    if not all(re.fullmatch(r"/[^{@]+", payload) for payload in payloads):
        raise PersonaError("PERSONA_OPEN_PAYLOADS takes intents with no entities. Write it like /get_started,/restart.")
    return payloads


def _read_list(variable: str) -> list[str]:
    return os.environ.get(variable, "").replace(",", " ").split()
