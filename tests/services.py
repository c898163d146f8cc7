"""Private PostgreSQL and Redis servers on loopback, started from the installed programs.

The tests in bot/persona_rasa import this module too, so it must run on Python 3.10 without `persona_engine`.
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from sqlalchemy import create_engine
from sqlalchemy.pool import NullPool

PASSWORD = f"s3cret{secrets.token_hex(8)}"


def find_program(name, package):
    """Debian installs PostgreSQL's programs outside PATH."""
    directories = [os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    path = shutil.which(name, path=os.pathsep.join(directories))
    if not path:
        pytest.fail(f"{name} is not installed (on Debian: apt-get install {package})")
    return path


class Service:
    def __init__(self, directory, **popen_options):
        self.directory, self.popen_options = directory, {"cwd": directory, **popen_options}
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def start_service(self):
        log = self.directory / "log"
        with log.open("wb") as output:
            self.process = subprocess.Popen(self.command, stdout=output, stderr=output, **self.popen_options)
        deadline = time.monotonic() + 120
        while "ready to accept connections" not in log.read_text().lower():
            assert self.process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)

    def stop_service(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait(120)

    @contextmanager
    def simulate_outage(self):
        self.stop_service()
        try:
            yield
        finally:
            self.start_service()


class Postgres(Service):
    def __init__(self, directory):
        programs = Path(find_program("initdb", "postgresql")).resolve().parent
        user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        super().__init__(directory, user=user, env={**os.environ, "LC_ALL": "C"})
        if user:
            shutil.chown(directory, user)
        (directory / "password").write_text(PASSWORD)
        (directory / "password").chmod(0o644)
        options = ["--username=bot", "--pwfile=password", "--auth=password", "--encoding=UTF8", "--no-sync"]
        subprocess.run(
            [programs / "initdb", *options, "data"], check=True, stdout=subprocess.DEVNULL, **self.popen_options
        )
        self.command = [programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]

    def create_database(self):
        """Create an empty database and return its URL."""
        server, name = f"postgresql://bot:{PASSWORD}@127.0.0.1:{self.port}", f"bot_{secrets.token_hex(4)}"
        with connect_database(f"{server}/postgres") as connection:
            connection.exec_driver_sql(f"CREATE DATABASE {name}")
        return f"{server}/{name}"


class Redis(Service):
    def __init__(self, directory):
        super().__init__(directory)
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--requirepass", PASSWORD, "--save", ""]
        self.command = [find_program("redis-server", "redis-server"), *options]
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"


def connect_database(url):
    """Open an independent connection in autocommit mode. An explicit BEGIN starts a transaction."""
    return create_engine(url, isolation_level="AUTOCOMMIT", poolclass=NullPool).connect()


def _run_service(service_class):
    with tempfile.TemporaryDirectory() as directory:  # pytest's temporary directory is inaccessible to other users
        service = service_class(Path(directory))
        service.start_service()
        yield service
        service.stop_service()


@pytest.fixture(scope="session")
def postgres():
    yield from _run_service(Postgres)


@pytest.fixture(scope="session")
def redis():
    yield from _run_service(Redis)


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path, monkeypatch):
    """Sets PERSONA_DATABASE_URL to an empty database of each kind."""
    is_file = request.param == "sqlite"
    url = f"sqlite:///{tmp_path / 'personas.db'}" if is_file else request.getfixturevalue("postgres").create_database()
    monkeypatch.setenv("PERSONA_DATABASE_URL", url)
    return url
