import pytest

from persona_engine.errors import PersonaError
from persona_engine.launcher.server_settings import ServerSettings


@pytest.mark.parametrize(
    ("option", "origin"),
    [
        ("https://Example.com/", "https://example.com"),
        (" http://example.com:80/shop?page=1", "http://example.com"),
        ("http://[::1]:8080", "http://[::1]:8080"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
    ],
)
def test_origin_is_normalized_to_header_form(option, origin):
    assert ServerSettings.from_options("127.0.0.1", 5005, [option]).origins == [origin]


@pytest.mark.parametrize("option", ["example.com", "localhost:3000", "https://*.example.com", "null", "http://a:b", ""])
def test_invalid_origin_is_rejected(option):
    with pytest.raises(PersonaError, match="Write it like https://"):
        ServerSettings.from_options("127.0.0.1", 5005, [option])


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("PERSONA_RATE_LIMIT", "-1"),
        ("PERSONA_RATE_LIMIT", "60/min"),
        ("PERSONA_TRUSTED_PROXIES", "nginx"),
        ("PERSONA_OPEN_PAYLOADS", "start"),
    ],
)
def test_invalid_variable_is_named_in_the_error(monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(PersonaError, match=variable):
        ServerSettings.from_options("127.0.0.1", 5005, [])
