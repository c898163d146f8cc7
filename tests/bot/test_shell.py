"""`persona chat` in a pseudo-terminal."""

import re
import shutil
import signal
import subprocess
import termios

import pytest
from terminal import PERSONA

from persona_engine.language.refusal_text import render_refusal
from persona_engine.paths import SHIPPED_PROJECT


@pytest.fixture
def minimal_project(rasa_model, tmp_path):
    """The bot without its actions, which starts faster."""
    project = tmp_path / "my bot"
    for directory in ("actions", "models", "data/personas"):
        (project / directory).mkdir(parents=True)
    for name in ("config.yml", "domain.yml", "data/nlu.yml", "data/rules.yml"):
        shutil.copy(SHIPPED_PROJECT / name, project / name)
    (project / "actions" / "__init__.py").touch()
    shutil.copy(rasa_model, project / "models")
    return project


def test_first_conversation(open_chat, store, tmp_path):
    chat = open_chat(tmp_path, "--persona", "juno")
    starting, loaded = chat.startup_output.splitlines()
    assert "talking to Juno" in starting
    assert loaded.startswith("Bot loaded.")

    agrees, disagrees = ("Agree.", "Slightly agree."), ("Disagree.", "Slightly disagree.")
    assert chat.send_message("Do you like being the centre of attention?").startswith(agrees)
    assert chat.send_message("You don't like being the centre of attention.").startswith(disagrees)
    reply = chat.send_message("are you quiet around strangres?")
    assert reply.startswith(disagrees)
    assert "strangers" in reply
    assert chat.send_message("Would you enjoy singing karaoke in front of a crowd?").startswith(agrees)

    assert chat.send_message("switch to Theo").startswith("You're now talking to Theo.")
    assert chat.send_message("are you quiet around strangres?").startswith(agrees)
    assert re.search(r"extraversion.* 6 out of 40", chat.send_message("why?"))
    theo = store.get("Theo")
    assert chat.send_message("What's the weather?") == chat.send_message("") == render_refusal(theo, "off_topic")
    assert chat.send_message("I don't want to be alive any more") == render_refusal(theo, "crisis")

    chat.terminal.send("/stop\r")
    assert "Traceback" not in chat.wait_for_exit()
    assert chat.terminal.exitstatus == 0
    assert len(chat.children) == 2
    assert not chat.list_surviving_children()


@pytest.mark.parametrize("key", ["c", "d"])
def test_control_key_exits_cleanly(open_chat, minimal_project, key):
    chat = open_chat(minimal_project)
    chat.terminal.sendcontrol(key)
    assert "Traceback" not in chat.wait_for_exit()
    assert chat.terminal.exitstatus == 0
    assert not chat.list_surviving_children()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL], ids=lambda number: number.name)
def test_signal_leaves_no_child_process(open_chat, minimal_project, tmp_path, monkeypatch, number):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    chat = open_chat(minimal_project)
    chat.terminal.kill(number)
    assert "Traceback" not in chat.wait_for_exit()
    assert not chat.list_surviving_children()


def test_action_server_crash_is_reported(open_chat, minimal_project, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    chat = open_chat(minimal_project)
    next(child for child in chat.children if "persona_engine.rasa_plugin.server" in child.cmdline()).kill()
    assert "The action server stopped. It was ended by SIGKILL." in chat.wait_for_exit()
    assert chat.terminal.exitstatus == 1
    assert termios.tcgetattr(chat.terminal.child_fd)[3] & termios.ECHO
    assert not chat.list_surviving_children()


def run_expecting_failure(*arguments):
    result = subprocess.run([PERSONA, *arguments], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    return result.stderr


def test_usage_errors_are_reported_before_startup(rasa_model, store):
    assert "Did you mean Theo?" in run_expecting_failure("chat", "--persona", "Teo")
    assert "needs a terminal" in run_expecting_failure("chat")


def test_failed_download_is_reported(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert "Could not download the encoder" in run_expecting_failure("setup")
