"""Origin checks and the per-address rate limit. They apply to every route, including WebSocket upgrades."""

from contextlib import suppress
from http import HTTPStatus
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from sanic import HTTPResponse, Request, Sanic, response
from sanic.headers import parse_host
from sanic.response import BaseHTTPResponse

from persona_rasa.config import ServerConfig
from persona_rasa.server.limits import SENDERS_PER_ADDRESS, RateLimiter


class AccessControl:
    def __init__(self, config: ServerConfig) -> None:
        self._config = config
        self._rate_limiter = RateLimiter(config.rate_limit * SENDERS_PER_ADDRESS)
        self._allowed_hostnames = {urlsplit(origin).hostname for origin in config.origins}
        bound_address = _parse_address(config.host)
        self._is_on_loopback = bound_address.is_loopback if bound_address else _is_localhost(config.host)

    def register_middleware(self, app: Sanic) -> None:
        app.register_middleware(self._check_request, "request")
        app.register_middleware(self._add_headers, "response")

    def consume_token(self, request: Request) -> None:
        """Count `request` against the client's IP address, because clients choose their own sender ids."""
        self._rate_limiter.consume_token(self._get_client_address(request))

    def _check_request(self, request: Request) -> HTTPResponse | None:
        if not self._is_allowed(request):
            message = "This site may not use the bot. The bot's admin can allow it with --allow-origin."
            return response.json({"error": message}, HTTPStatus.FORBIDDEN)
        if request.method == "OPTIONS":
            return response.empty(headers=_build_preflight_headers(request))
        is_socket_handshake = "EIO" in request.args and "sid" not in request.args
        if is_socket_handshake or (request.method == "POST" and request.path.startswith("/webhooks/")):
            self.consume_token(request)
        return None

    def _add_headers(self, request: Request, reply: BaseHTTPResponse) -> None:
        reply.headers.update({"Vary": "Origin", "X-Content-Type-Options": "nosniff"})
        if (origin := request.headers.get("origin")) and self._is_allowed(request):
            reply.headers["Access-Control-Allow-Origin"] = origin
            reply.headers["Access-Control-Expose-Headers"] = "Retry-After"

    def _is_allowed(self, request: Request) -> bool:
        if "*" in self._config.origins:
            return True
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        is_same_origin = origin in (None, f"http://{host}", f"https://{host}")
        return (is_same_origin or origin in self._config.origins) and not self._is_dns_rebinding(host)

    def _is_dns_rebinding(self, host: str) -> bool:
        """A site can resolve its own hostname to 127.0.0.1, which makes its requests same-origin."""
        name = (parse_host(host)[0] or host or "localhost").strip("[]")  # a proxy's health check may omit Host
        is_expected = name in self._allowed_hostnames or _is_localhost(name) or _parse_address(name)
        return self._is_on_loopback and not is_expected

    def _get_client_address(self, request: Request) -> str:
        """Return the rightmost untrusted address in X-Forwarded-For. Entries to its left can be forged."""
        client = _parse_address(request.ip)
        forwarded = ",".join(request.headers.getall("x-forwarded-for", [])).split(",")
        while client and forwarded and any(client in proxy for proxy in self._config.trusted_proxies):
            hop = forwarded.pop().strip()
            client = _parse_address(hop) or _parse_address(hop.rpartition(":")[0])  # some proxies append the port
        # One IPv6 subscriber has a whole /64.
        return str(ip_network((client, 64), strict=False) if isinstance(client, IPv6Address) else client)


def _build_preflight_headers(request: Request) -> dict[str, str]:
    return {
        "Access-Control-Allow-Methods": "GET, POST",
        "Access-Control-Allow-Headers": request.headers.get("access-control-request-headers", "Content-Type"),
        "Access-Control-Allow-Private-Network": "true",
        "Access-Control-Max-Age": "7200",
    }


def _parse_address(text: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        address = ip_address(text.strip("[]"))
        return getattr(address, "ipv4_mapped", None) or address
    return None


def _is_localhost(name: str) -> bool:
    return f".{name}".endswith(".localhost")
