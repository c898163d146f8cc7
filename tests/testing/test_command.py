"""`persona test`, run as a subprocess."""

import os
import shutil
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from persona_engine.launcher.rasa_environment import PYTHON_VARIABLE
from persona_engine.paths import SHIPPED_PROJECT
from persona_engine.storage import open_store

HOST = {
    "data/personas/ada.yml": "personas: [{name: Ada, type: INTJ}]",
    "config.yml": """
recipe: default.v1
assistant_id: host
language: en
pipeline: [name: KeywordIntentClassifier]
policies: [name: RulePolicy]
""",
    "credentials.yml": "slack:\n  slack_token: ${A_SECRET_THAT_IS_NOT_SET}\n",
    "endpoints.yml": """
tracker_store: {type: sql, dialect: sqlite, db: trackers.db}
event_broker: {type: file, path: events.log}
""",
    "domain/host.yml": """
version: "3.1"
intents: [pay, echo, ask, garble, check]
slots:
  checked: {type: any, mappings: [{type: custom, action: action_check}]}
responses:
  utter_persona_failed: [text: All is well.]
actions: [action_pay, action_echo, action_check, action_garble]
""",
    "data/host.yml": """
version: "3.1"
nlu:
  - {intent: pay, examples: "- pay\\n"}
  - {intent: echo, examples: "- echo\\n"}
  - {intent: ask, examples: "- you\\n"}
  - {intent: garble, examples: "- garble\\n"}
rules:
  - {rule: pay, steps: [intent: pay, action: action_pay]}
  - {rule: echo, steps: [intent: echo, action: action_echo]}
  - {rule: ask, steps: [intent: ask, action: action_persona_answer]}
  - {rule: garble, steps: [intent: garble, action: action_garble]}
""",
    "actions.py": """
from rasa_sdk import Action

import persona_engine.rasa_plugin.actions
from persona_engine import Engine

reply = Engine.reply
Engine.reply = lambda engine, persona, text: {}["no such key"] if "fragile" in text else reply(engine, persona, text)


class Pay(Action):
    def name(self):
        return "action_pay"

    def run(self, dispatcher, tracker, domain):
        raise RuntimeError("the till is shut")


class Check(Action):
    def name(self):
        return "action_check"

    def run(self, dispatcher, tracker, domain):
        if "check" in tracker.latest_message["text"]:
            raise ValueError("cannot check")


class Garble(Action):
    def name(self):
        return "action_garble"

    def run(self, dispatcher, tracker, domain):
        return [{"event": "no such event"}]


class Echo(Action):
    def name(self):
        return "action_echo"

    def run(self, dispatcher, tracker, domain):
        event = tracker.get_last_event_for("user")
        dispatcher.utter_message(f"{event['input_channel']} {event['metadata']['page']} {tracker.slots['checked']}")
""",
    "tests/test_stories.yml": "stories:\n- story: a\n  steps:\n  - user: pay\n    intent: pay\n",
    "tests/e2e/host.yml": """\
test_cases:
  - test_case: wrong
    steps:
      - user: Are you the life of the party?
      - slot_was_set:
          - persona_trait: openness
  - {test_case: host raises, steps: [user: pay, slot_was_not_set: [persona]]}
  - {test_case: slot action raises, steps: [user: you check]}
  - {test_case: persona raises, steps: [user: 'Are you fragile?', bot: All is well.]}
  - {test_case: bad reply, steps: [user: garble]}
  - {test_case: channel, fixtures: [one], metadata: shop, steps: [user: echo, bot: persona_test shop 1]}
  - {test_case: own slots, metadata: shop, steps: [user: echo, bot: persona_test shop None]}
  - {test_case: edited persona, steps: [user: 'who are you?', slot_was_set: [persona: Bea]]}
fixtures: [one: [checked: 1]]
metadata: [shop: {page: shop}]
""",
}
PASSING = "test_cases:\n- test_case: greets\n  steps:\n  - user: hello\n  - utter: utter_persona_greet\n"


def run_persona_test(directory, *arguments, **environment):
    inherited = {name: value for name, value in os.environ.items() if name == PYTHON_VARIABLE or "PERSONA_" not in name}
    command = [sys.executable, "-m", "persona_engine", "test", *arguments]
    return subprocess.run(command, cwd=directory, env=inherited | environment, capture_output=True, text=True)


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """One run on a bot with faulty actions, its own store and its own broker."""
    directory = tmp_path_factory.mktemp("host")
    for name, content in HOST.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(content)
    shutil.copy(SHIPPED_PROJECT / "domain.yml", directory / "domain/persona.yml")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PERSONA_DATABASE_URL", raising=False)
        with closing(open_store(directory)) as store:
            store.save([replace(store.get("Ada"), name="Bea", default=True)])
    database = (directory / "personas.db").read_bytes()
    result = run_persona_test(directory, "--junit", "reports/junit.xml")
    assert result.returncode == 1, result.stdout + result.stderr
    cases = ElementTree.parse(directory / "reports/junit.xml").iter("testcase")
    failures = {case.get("name"): case.findtext("failure") for case in cases}
    return SimpleNamespace(directory=directory, database=database, output=result.stdout, failures=failures)


def test_wrong_expectation_is_reported(host):
    report = """\
tests/e2e/host.yml:6: wrong
  User:     "Are you the life of the party?" (intent ask)
  Expected: persona_trait set to "openness"
  Actual:   persona_trait set to "extraversion\""""
    assert report in host.output
    assert host.failures["wrong"] == report
    assert host.output.endswith("3 passed, 5 failed.\n")


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("host raises", ["host.yml:7:", "action_pay failed: the till is shut", "actions.py", "RuntimeError"]),
        ("slot action raises", ["action_check failed: cannot check"]),
        ("persona raises", ["utter_persona_failed", "KeyError"]),
        ("bad reply", ["action_garble", "ValidationError"]),
    ],
)
def test_action_exception_is_reported(host, case, expected):
    assert [word for word in expected if word not in host.failures[case]] == [], host.failures[case]


def test_actions_receive_channel_metadata_and_case_fixtures(host):
    assert host.failures["channel"] is host.failures["own slots"] is None


def test_stored_personas_are_used_and_host_stores_are_untouched(host):
    assert host.failures["edited persona"] is None
    assert (host.directory / "personas.db").read_bytes() == host.database
    created = {path.name for path in host.directory.iterdir()} - {name.partition("/")[0] for name in HOST}
    assert created - {"__pycache__"} == {"personas.db", "models", "reports"}


def test_ready_made_bot_is_used_outside_a_project(tmp_path):
    (tmp_path / "greet.yml").write_text(PASSING)
    result = run_persona_test(tmp_path, PERSONA_DATABASE_URL="sqlite:///real.db")
    assert (result.returncode, result.stdout) == (
        0,
        "Running 1 test case on the ready-made bot.\n\n1 passed, 0 failed.\n",
    )
    assert [path.name for path in tmp_path.iterdir()] == ["greet.yml"]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["empty"], "Found no conversation test in empty."),
        (["missing.yml"], "missing.yml: No such file"),
        (["bad.yml"], "bad.yml:5: The bot has no response named 'utter_persona_greeet'"),
    ],
)
def test_setup_error_exits_2_and_is_written_to_the_report(tmp_path, arguments, expected):
    (tmp_path / "empty").mkdir()
    (tmp_path / "bad.yml").write_text(PASSING.replace("_greet", "_greeet"))
    (tmp_path / "junit.xml").write_text("<an-earlier-run/>")
    result = run_persona_test(tmp_path, *arguments, "--junit", "junit.xml")
    assert (result.returncode, result.stdout) == (2, "")
    assert expected in result.stderr
    assert expected in ElementTree.parse(tmp_path / "junit.xml").findtext(".//error")


def test_junit_report_never_overwrites_a_test_file(tmp_path):
    (tmp_path / "greet.yml").write_text(PASSING)
    assert run_persona_test(tmp_path, "--junit", "greet.yml").returncode == 2
    assert (tmp_path / "greet.yml").read_text() == PASSING


def test_check_lists_the_cases(tmp_path):
    (tmp_path / "greet.yml").write_text(PASSING)
    result = run_persona_test(tmp_path, "--check")
    assert (result.returncode, result.stdout, result.stderr) == (0, "greet.yml:2: greets\n", "")
