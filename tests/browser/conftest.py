import shutil

import pytest
import yaml
from browser.pages import MARKUP, MARKUP_NAME, PLAIN_HTTP_HOST, WidgetPage, find_program, serve_site
from playwright.sync_api import expect, sync_playwright
from serving import start_server

from persona_engine.paths import SHIPPED_PROJECT
from persona_engine.storage import open_store

_TIMEOUT_MS = 60_000
_LOOPBACK_ONLY = f"--host-resolver-rules=MAP {PLAIN_HTTP_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@pytest.fixture(scope="session")
def chromium():
    return find_program("chromium")


@pytest.fixture(scope="session")
def site():
    with serve_site() as site:
        yield site


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """The shipped personas, one with HTML in its name and description, and a private one."""
    directory = tmp_path_factory.mktemp("project")
    personas = shutil.copytree(SHIPPED_PROJECT / "data" / "personas", directory / "data" / "personas")
    traits = {"openness": 0, "conscientiousness": 10, "extraversion": 20, "agreeableness": 30, "neuroticism": 40}
    extra_personas = [
        {"name": MARKUP_NAME, "description": MARKUP, "traits": traits},
        {"name": "Secret", "public": False, "traits": dict(traits)},
    ]
    (personas / "more.yml").write_text(yaml.safe_dump({"personas": extra_personas}))
    return directory


@pytest.fixture(scope="session")
def settings(project):
    return {"PERSONA_DATABASE_URL": f"sqlite:///{project / 'personas.db'}", "PERSONA_RATE_LIMIT": "0"}


@pytest.fixture(scope="session")
def bot(chromium, project, settings, site):
    plain_http_origin = f"http://{PLAIN_HTTP_HOST}:{site.server_port}"
    with start_server(project, "--allow-origin", site.url, "--allow-origin", plain_http_origin, env=settings) as server:
        yield server


@pytest.fixture
def get_answer(bot, engine, project, settings, monkeypatch):
    """Returns the engine's answer, which is the expected value for a page's reply."""
    monkeypatch.setenv("PERSONA_DATABASE_URL", settings["PERSONA_DATABASE_URL"])
    store = open_store(project)
    yield lambda name, question: engine.ask(store.get(name), question)
    store.close()


# Not session-scoped: Playwright's running event loop would break other tests' `asyncio.run`.
@pytest.fixture(scope="module")
def browser(chromium):
    expect.set_options(timeout=_TIMEOUT_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[_LOOPBACK_ONLY, "--no-proxy-server"])


@pytest.fixture
def create_page(browser):
    """Each page has its own browser context. An uncaught error in any page fails the test."""
    pages, errors = [], []

    def open_page(**options):
        page = browser.new_page(**{"reduced_motion": "reduce", **options})
        page.set_default_timeout(_TIMEOUT_MS)
        page.on("pageerror", lambda error: errors.append(error))
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert errors == []


@pytest.fixture
def page(create_page):
    return create_page()


@pytest.fixture
def chat(page):
    return WidgetPage(page)
