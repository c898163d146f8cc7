"""Parses database URLs, and formats them without their passwords."""

import os
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from persona_engine.errors import PersonaError
from persona_engine.paths import find_project, get_state_directory

URL_VARIABLE = "PERSONA_DATABASE_URL"
URL_EXAMPLES = "sqlite:///personas.db or postgresql://USER:PASSWORD@HOST/DATABASE"


def get_configured_url() -> str:
    return os.environ.get(URL_VARIABLE, "").strip()


def get_database_url(project: Path | None = None) -> URL:
    """Return `PERSONA_DATABASE_URL` if it is set, else the URL of the project's SQLite file."""
    if configured_url := get_configured_url():
        return parse_url(configured_url)
    return URL.create("sqlite", database=str(get_state_directory(project or find_project()) / "personas.db"))


def is_in_memory(url: URL) -> bool:
    return url.get_backend_name() == "sqlite" and url.database in (None, "", ":memory:")


def parse_url(text: str) -> URL:
    try:
        url = make_url(text)
    except ArgumentError, ValueError:
        # SQLAlchemy's message may include the password.
        raise PersonaError(f"{URL_VARIABLE} is not a database URL. Write it like {URL_EXAMPLES}.") from None
    if url.get_backend_name() != "sqlite" and text.count("@") > (url.username is not None):
        # Part of the password would be parsed as the host or the database name, and appear in error messages.
        raise PersonaError(
            f"{URL_VARIABLE} has an unescaped @. Write it like {URL_EXAMPLES}, "
            "with %40 for an @ and %2F for a / in the user name or password."
        )
    # Hosting services issue `postgres://` URLs, which SQLAlchemy does not accept.
    return url.set(drivername="postgresql") if url.drivername == "postgres" else url


def describe_url(url: URL) -> str:
    """Return the database's location, without the user or the query string, which may hold credentials too."""
    if url.get_backend_name() == "sqlite":
        return url.database or ":memory:"
    return str(URL.create(url.drivername, host=url.host, port=url.port, database=url.database))


def redact_passwords(text: str, url: URL) -> str:
    """Return `text` with every password in `url` masked."""
    secrets = [url.password]
    for key, values in url.normalized_query.items():
        if key.lower() in ("password", "passwd", "pwd", "sslpassword", "odbc_connect"):
            secrets.extend(values)
    for secret in filter(None, secrets):
        text = text.replace(secret, "***")
    return text
