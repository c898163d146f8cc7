import pytest
from terminal import Chat

from persona_engine.launcher.rasa_model import ensure_rasa_model
from persona_engine.paths import SHIPPED_PROJECT
from persona_engine.storage import open_store


@pytest.fixture(scope="session")
def rasa_model():
    return ensure_rasa_model(SHIPPED_PROJECT)


@pytest.fixture
def store(tmp_path, monkeypatch):
    """The shipped personas in a scratch database, which processes started by the test use too."""
    monkeypatch.setenv("PERSONA_DATABASE_URL", f"sqlite:///{tmp_path / 'personas.db'}")
    monkeypatch.delenv("PERSONA_DEFAULT", raising=False)
    store = open_store(SHIPPED_PROJECT)
    yield store
    store.close()


@pytest.fixture
def said_by(engine, store):
    return lambda name, text: [answer.text for answer in engine.reply(store.get(name), text)]


@pytest.fixture
def open_chat(rasa_model, store, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("PROMPT_TOOLKIT_NO_CPR", "1")  # pexpect does not answer cursor position requests
    chats = []

    def start_chat(*arguments, **options):
        chats.append(Chat(*arguments, **options))
        return chats[-1]

    yield start_chat
    for chat in chats:
        chat.terminal.close(force=True)
