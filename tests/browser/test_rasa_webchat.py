"""Botfront's rasa-webchat, unmodified from npm."""

import json
import subprocess
import tarfile

import pytest
from browser.pages import find_program, serve_site
from playwright.sync_api import expect

VERSION = "1.0.1"
PARTIES = "Do you enjoy parties?"


@pytest.fixture(scope="module")
def library(chromium, tmp_path_factory):
    """npm caches the package, so only the first run needs the network."""
    directory = tmp_path_factory.mktemp("npm")
    command = [find_program("npm"), "pack", f"rasa-webchat@{VERSION}", "--prefer-offline", "--loglevel=error"]
    subprocess.run(command, cwd=directory, check=True, timeout=600)
    with tarfile.open(directory / f"rasa-webchat-{VERSION}.tgz") as package:
        return package.extractfile("package/lib/index.js").read()


@pytest.fixture
def open_webchat(page, bot, library):
    def open_webchat(site, on_event="{}", **options):
        site.files["/webchat.js"] = (library, {"Content-Type": "text/javascript; charset=utf-8"})
        options = json.dumps({"socketUrl": bot.url, "customData": {"persona": "Theo"}, **options})
        start = f"WebChat.default({{...{options}, onSocketEvent: {on_event}}}, null)"
        page.goto(site.add_page(f'<script src="/webchat.js"></script><script>{start}</script>'))

    return open_webchat


def send_message(page, text):
    page.locator(".rw-new-message").fill(text)
    page.locator(".rw-new-message").press("Enter")


@pytest.mark.parametrize("options", [{}, {"initPayload": "/get_started"}], ids=["plain", "get_started"])
def test_custom_data_selects_persona(page, open_webchat, site, get_answer, options):
    open_webchat(site, **options)
    page.locator(".rw-launcher").click()
    expect(page.locator(".rw-response").last).to_contain_text("Hello, I'm Theo.")
    send_message(page, PARTIES)
    expect(page.locator(".rw-response").last).to_have_text(get_answer("Theo", PARTIES).text)


def test_reload_preserves_conversation_and_buttons_work(page, open_webchat, site, get_answer):
    open_webchat(site)
    page.locator(".rw-launcher").click()
    send_message(page, "switch to Juno")
    expect(page.locator(".rw-response").last).to_contain_text("now talking to Juno")
    page.reload()
    send_message(page, PARTIES)
    expect(page.locator(".rw-response").last).to_have_text(get_answer("Juno", PARTIES).text)

    send_message(page, "test me")
    page.locator(".rw-reply").get_by_text("Neutral").click()
    expect(page.locator(".rw-response").last).to_contain_text("2 of 20")


def test_unlisted_origin_cannot_connect(page, open_webchat):
    with serve_site() as unlisted_site:
        open_webchat(
            unlisted_site, on_event="{connect() { window.outcome = 'in' }, connect_error() { window.outcome = 'out' }}"
        )
        assert page.wait_for_function("window.outcome").json_value() == "out"


@pytest.mark.parametrize(("is_allowed", "outcome"), [(True, "open"), (False, "error")])
def test_raw_websocket_requires_allowed_origin(page, site, bot, is_allowed, outcome):
    connect = """url => new Promise(done => {
      const socket = new WebSocket(url);
      socket.onopen = socket.onerror = event => done(event.type);
    })"""
    with serve_site() as unlisted_site:
        page.goto((site if is_allowed else unlisted_site).add_page(""))
        assert page.evaluate(connect, f"ws://127.0.0.1:{bot.port}/socket.io/?EIO=4&transport=websocket") == outcome
