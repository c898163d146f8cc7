"""A host site that embeds the widget, and a page object that locates its elements by role and label."""

import shutil
from contextlib import contextmanager
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import override

from playwright.sync_api import expect

# Chromium resolves this name to loopback, but does not treat its pages as secure.
PLAIN_HTTP_HOST = "shop.test"
MARKUP_NAME = '<b>"Zoë"</b> &amp; Co'
MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script> <b>bold</b> &lt;'
PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files = {}
        self.url = f"http://127.0.0.1:{self.server_port}"

    def add_page(self, body, headers=None):
        """Return the new page's URL."""
        path = f"/{len(self.files)}"
        head = '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Shop</title>'
        page = f'{head}<main><h1>A shop</h1><a href="#sale">Sale</a></main>{body}'
        self.files[path] = (page.encode(), {"Content-Type": "text/html; charset=utf-8", **(headers or {})})
        return self.url + path


class _Handler(BaseHTTPRequestHandler):
    @override
    def do_GET(self):
        body, headers = self.server.files.get(self.path, (b"", {}))
        self.send_response(200)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    @override
    def log_message(self, *_arguments):
        pass


@contextmanager
def serve_site():
    with Site() as site:
        Thread(target=site.serve_forever, daemon=True).start()
        yield site
        site.shutdown()


def find_program(name):
    path = shutil.which(name)
    assert path, f"{name} is not on PATH. Install it: apt-get install {name}"
    return path


def build_script_tag(bot, **data):
    attributes = " ".join(f'data-{name}="{escape(value)}"' for name, value in data.items())
    return f'<script src="{bot.url}/widget.js" {attributes} defer></script>'


class WidgetPage:
    def __init__(self, page):
        self.page = page
        self.widget = page.locator("persona-chat")
        self.launcher = self.widget.locator("button[aria-haspopup]")
        self.panel = self.widget.locator(".panel")
        self.name = self.widget.get_by_role("heading")
        self.input = self.widget.get_by_role("textbox", name="Your message")
        self.alert = self.widget.get_by_role("alert")
        self.log = self.widget.get_by_role("log")
        self.visitor_messages = self.log.locator(".visitor p")
        self.replies = self.log.locator(".bot p")
        self.ratings = self.log.get_by_role("img", name=" of 5")
        self.scores = self.log.get_by_role("img", name="Scores out of 40")

    def open_widget(self, url):
        self.page.goto(url)
        self.launcher.click()
        return self

    def get_button(self, name):
        return self.widget.get_by_role("button", name=name, exact=True)

    def send_message(self, text):
        self.input.fill(text)
        self.input.press("Enter")

    def ask_question(self, text):
        """Send `text`, and return the text of the last reply."""
        self.send_message(text)
        self.wait_for_reply()
        expect(self.alert).to_be_empty()
        return self.replies.last.text_content()

    def wait_for_reply(self):
        expect(self.widget.locator(".typing")).to_be_hidden()
