import json
from urllib.request import urlopen

import pytest

from persona_engine.paths import SHIPPED_PROJECT
from persona_engine.persona import TRAITS


def test_public_personas_are_listed_with_the_default_first(server, store):
    first, *others = server.send_request("/personas").json["personas"]
    mira = store.get("Mira")
    traits = dict(zip(TRAITS, mira.scores, strict=True))
    assert first == {"name": "Mira", "description": mira.description, "default": True, "traits": traits}
    assert not any(persona["default"] for persona in others)
    assert {persona["name"] for persona in others} == {stored.name for stored in store.all()} - {"Mira", "Hidden"}


@pytest.mark.parametrize(
    ("name", "expected_names"),
    [("theo", ["Theo"]), ("Hidden", []), ("Nobody", []), ("%00%ff", []), ("x" * 3000, [])],
    ids=range(5),
)
def test_personas_are_filtered_by_name(server, name, expected_names):
    assert [
        persona["name"] for persona in server.send_request(f"/personas?name={name}").json["personas"]
    ] == expected_names


@pytest.mark.parametrize(
    ("path", "file"), [("/widget.js", "widget.js"), ("/chat", "chat.html"), ("/chat/widget.js", "widget.js")]
)
def test_widget_files_are_served(server, path, file):
    reply = server.send_request(path)
    source = (SHIPPED_PROJECT / "bot/widget" / file).read_bytes()
    for part in (SHIPPED_PROJECT / "bot/widget/parts").iterdir():
        content = json.dumps(part.read_text()).encode() if part.suffix == ".css" else part.read_bytes()
        source = source.replace(f'include("{part.name}")'.encode(), content)
    assert reply.body == source
    assert reply.headers["Content-Security-Policy"] == "default-src 'self'"
    assert reply.headers["Content-Type"].endswith("charset=utf-8")


@pytest.mark.parametrize("path", ["/", "/chat/"])
def test_root_and_trailing_slash_redirect_to_the_demo_page(server, path):
    with urlopen(server.url + path) as page:
        assert page.url == f"{server.url}/chat"


@pytest.mark.parametrize(
    "path", ["/chat/..%2Fcredentials.yml", "/chat/../credentials.yml", "/conversations/a/tracker", "/status", "/domain"]
)
def test_other_files_and_rasa_api_return_404(server, path):
    reply = server.send_request(path)
    assert reply.status == 404
    assert reply.json["error"]
