"""Finds free TCP ports, and waits for child processes to listen on them."""

import os
import socket
import time
from contextlib import ExitStack

from persona_engine.errors import PersonaError
from persona_engine.launcher import LOOPBACK
from persona_engine.launcher.process import ManagedProcess

POLL_SECONDS = 0.05


def find_free_ports(count: int) -> list[int]:
    with ExitStack() as open_sockets:
        return [open_sockets.enter_context(socket.create_server((LOOPBACK, 0))).getsockname()[1] for _ in range(count)]


def require_free_port(host: str, port: int) -> None:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server(address, family=family).close()
    except socket.gaierror, UnicodeError:
        raise PersonaError(f"--host {host} is not an address. Give one such as 127.0.0.1 or 0.0.0.0.") from None
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise PersonaError(f"Cannot listen on {host} port {port}: {cause}. Choose another --port or --host.") from None


def wait_for_port(port: int, *children: ManagedProcess) -> None:
    """Wait until `port` accepts connections, which means that its model is loaded. Raise if a child exits first."""
    while True:
        for child in children:
            if not child.is_running:
                raise child.create_exit_error()
        with socket.socket() as probe:
            probe.settimeout(1)
            if probe.connect_ex((LOOPBACK, port)) == 0:
                return
        time.sleep(POLL_SECONDS)
