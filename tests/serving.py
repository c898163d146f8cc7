"""Starts `persona serve` as a subprocess, and sends HTTP requests to it."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from persona_engine.launcher.ports import find_free_ports

_START_TIMEOUT_SECONDS = 900
_opener = build_opener(ProxyHandler({}))


@dataclass
class Reply:
    status: int
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Server:
    port: int
    process: subprocess.Popen
    log: Path

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def read_output(self):
        """Return the server's standard output and error so far."""
        return self.log.read_text(errors="replace")

    def send_request(self, path, body=None, headers=None, method=None):
        """A body that is not bytes is sent as JSON."""
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
        try:
            response = _opener.open(Request(self.url + path, body, headers or {}, method=method), timeout=120)
        except HTTPError as error:
            response = error
        with response:
            return Reply(response.status, response.headers, response.read())

    def post_message(self, sender, text, headers=None, **metadata):
        body = {"sender": sender, "message": text, "metadata": metadata}
        return self.send_request("/webhooks/rest/webhook", body, headers)

    def send_message(self, sender, text, **metadata):
        """Return the texts of the replies."""
        reply = self.post_message(sender, text, **metadata)
        assert reply.status == 200, reply.body
        return [message["text"] for message in reply.json if "text" in message]

    def wait_until_healthy(self):
        deadline = time.monotonic() + _START_TIMEOUT_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                if self.send_request("/health").status == 200:
                    return
            time.sleep(0.2)
        pytest.fail(f"persona serve did not become healthy:\n{self.read_output()}")


@contextmanager
def start_server(directory, *options, env=None, port=None, wait=True):
    """Run in `directory`, with `env` added to the environment, and yield once healthy unless `wait` is false.

    A directory with no `data/personas/` uses the checkout's own database, unless PERSONA_DATABASE_URL names another.
    """
    port = port or find_free_ports(1)[0]
    with tempfile.NamedTemporaryFile(prefix="serve-", suffix=".log") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", "persona_engine", "serve", "--port", str(port), *map(str, options)],
            cwd=directory,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
        try:
            server = Server(port, process, Path(log.name))
            if wait:
                server.wait_until_healthy()
            yield server
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(60)
            process.kill()
            process.wait()
