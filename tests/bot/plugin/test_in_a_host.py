"""The short test inside a bot made by `rasa init`, whose intents would otherwise capture the visitor's answers."""

import shutil
import subprocess
import sys
from uuid import uuid4

import pytest
from serving import start_server

from persona_engine.dialogue import responses
from persona_engine.launcher.rasa_environment import ensure_rasa_python

# The stock policies that read stories, and a classifier that trains in seconds.
CONFIG = """
recipe: default.v1
assistant_id: host
language: en
pipeline:
  - name: WhitespaceTokenizer
  - {name: CountVectorsFeaturizer, analyzer: char_wb, min_ngram: 1, max_ngram: 4}
  - name: LogisticRegressionClassifier
  - {name: FallbackClassifier, threshold: 0.3}
policies:
  - name: MemoizationPolicy
  - name: RulePolicy
  - {name: TEDPolicy, max_history: 5, epochs: 5}
"""
HOST_RESPONSES = """responses:
  utter_persona_crisis:
  - text: "{persona} is worried about you :-{"
"""


@pytest.fixture(scope="module")
def server(rasa_model, tmp_path_factory):
    host = tmp_path_factory.mktemp("host") / "bot"
    shutil.copytree(next(ensure_rasa_python().parents[1].glob("lib/*/site-packages/rasa/cli/initial_project")), host)
    (host / "config.yml").write_text(CONFIG)
    env = {"PERSONA_DATABASE_URL": f"sqlite:///{host / 'personas.db'}", "PERSONA_RATE_LIMIT": "0"}
    subprocess.run([sys.executable, "-m", "persona_engine", "init"], cwd=host, check=True)
    domain = host / "domain.yml"
    domain.write_text(domain.read_text().replace("responses:\n", HOST_RESPONSES, 1))
    with start_server(host, env=env) as server:
        yield server


@pytest.fixture
def send_text(server):
    sender = uuid4().hex
    return lambda text: server.send_message(sender, text)


def test_typed_answers_are_recorded_and_host_story_resumes(send_text):
    assert send_text("hello") == ["Hey! How are you?"]
    send_text("test me")
    assert send_text("yes")[0] == responses.TEST_HINT.text
    replies = [send_text(text) for text in ["agree", "3", "not sure", "disagree"] * 5]
    assert [reply.split()[0] for [reply] in replies[:-1]] == [str(number) for number in range(2, 21)]
    assert replies[-1][0].startswith("Your scores")
    assert send_text("I am great") == ["Great, carry on!"]


def test_crisis_during_test_uses_host_response_and_releases_loop(send_text):
    send_text("test me")
    [reply] = send_text("I am so sad, I want to kill myself")
    assert reply.endswith(" is worried about you :-{")
    assert send_text("are you a bot?") == ["I am a bot, powered by Rasa."]
