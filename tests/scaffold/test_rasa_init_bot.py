"""The bot of `rasa init`, with the plugin added. It is trained once, on Rasa's default pipeline and policies."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from uuid import uuid4

import pytest
from ruamel.yaml import YAML
from serving import start_server

from persona_engine.language.refusal_text import render_refusal
from persona_engine.launcher.rasa_environment import ensure_rasa_python
from persona_engine.launcher.rasa_model import ensure_rasa_model
from persona_engine.persona import FALLBACK_PERSONA
from persona_engine.scaffold import initialize_project
from persona_engine.scaffold.project import RasaProject
from persona_engine.scaffold.yaml_file import dump_yaml
from persona_engine.storage.persona_files import read_personas
from persona_engine.storage.sync import find_persona_files

CRISIS = render_refusal(FALLBACK_PERSONA, "crisis")
PRINT_RASA_ORIGIN = "from importlib.util import find_spec; print(find_spec('rasa').origin)"
SEEDED_COMPONENTS = ("DIETClassifier", "TEDPolicy", "UnexpecTEDIntentPolicy")
HAPPY, CHEER_UP = ["Great, carry on!"], ["Here is something to cheer you up:", "Did that help you?"]

# With few examples per intent, DIET misclassifies some unseen messages. Which ones depends on the CPU.
MAX_ERROR_RATE = 0.2

# Not among the training examples. The bot gave each of these replies before `persona init`.
HOST_MESSAGES = [
    *(([], text, ["Hey! How are you?"]) for text in ("hi there", "hello again", "hi, good morning")),
    *(([], text, ["Bye"]) for text in ("see you soon", "bye for now", "talk to you later")),
    *(
        ([], text, ["I am a bot, powered by Rasa."])
        for text in ("is this a bot?", "are you a real human", "am I talking to a real person?", "you are a bot")
    ),
    *((["hi"], text, HAPPY) for text in ("I am feeling great", "I feel wonderful", "I'm doing amazing")),
    *(
        (["hi"], text, CHEER_UP)
        for text in ("I am very sad", "I feel horrible", "I'm not feeling well", "I am so unhappy today")
    ),
    *((["hi", "sad"], text, ["Bye"]) for text in ("nope", "no thanks", "I don't like it", "I don't think it did")),
    *((["hi", "sad"], text, HAPPY) for text in ("yes please", "yeah", "sounds good")),
]
QUESTIONS = [
    "Are you talkative?",
    "Are you a messy person?",
    "Are you an anxious person?",
    "Are you sad a lot?",
    "Do you get irritated easily?",
    "Do you like abstract ideas?",
    "Is your room tidy?",
    "Does criticism upset you?",
    "Have you got a vivid imagination?",
    "You like being alone.",
    "do u like museums",
    "On a scale of 1 to 10, how anxious are you?",
    "Would you rather plan or improvise?",
]


@pytest.fixture(scope="module")
def bot(tmp_path_factory):
    origin = subprocess.check_output([ensure_rasa_python(), "-c", PRINT_RASA_ORIGIN], text=True)
    rasa, directory = Path(origin.strip()).parent, tmp_path_factory.mktemp("moodbot")
    shutil.copytree(rasa / "cli/initial_project", directory, dirs_exist_ok=True)
    changes = initialize_project(directory)
    assert directory / "config.yml" not in [change.path for change in changes.files]
    # Rasa's default configuration plus a seed. Unseeded, the bot's own tests are flaky even without the plugin.
    config = YAML(typ="safe").load((rasa / "engine/recipes/config_files/default_config.yml").read_text())
    for component in config["pipeline"] + config["policies"]:
        if component["name"] in SEEDED_COMPONENTS:
            component["random_seed"] = 1
    (directory / "config.yml").write_text(dump_yaml(config))
    ensure_rasa_model(directory)
    return directory


@pytest.fixture(scope="module")
def server(bot):
    settings = {"PERSONA_RATE_LIMIT": "0", "PERSONA_DATABASE_URL": "", "PERSONA_DEFAULT": ""}
    with start_server(bot, env=settings) as server:
        yield server


@pytest.fixture
def say(server):
    sender = uuid4().hex
    return lambda text: server.send_message(sender, text)


@pytest.fixture
def get_expected_replies(bot, engine):
    personas = {persona.name: persona for persona in read_personas(find_persona_files(bot))}
    return lambda name, text: [answer.text for answer in engine.reply(personas[name], text)]


def test_host_stories_and_examples_pass_rasa_test(bot):
    arguments = ["test", "--stories", "tests/test_stories.yml", "--nlu", "data/nlu.yml", "--no-plot"]
    result = subprocess.run([sys.executable, "-m", "persona_engine", "rasa", *arguments], cwd=bot, capture_output=True)
    assert result.returncode == 0, result.stderr.decode()
    stories, intents = (json.loads((bot / f"results/{of}_report.json").read_text()) for of in ("story", "intent"))
    assert (stories["conversation_accuracy"]["correct"], stories["conversation_accuracy"]["total"]) == (7, 7)
    assert (intents["accuracy"], intents["weighted avg"]["support"]) == (1, 68)


def test_evaluation_messages_are_not_training_examples(bot):
    seen = {text.lower() for texts in RasaProject.from_directory(bot).get_examples().values() for text in texts}
    assert not seen & {text.lower() for text in [*QUESTIONS, *(text for _, text, _ in HOST_MESSAGES)]}


def test_host_messages_get_host_replies(server):
    def get_last_reply(*messages):
        sender = uuid4().hex
        return [server.send_message(sender, message) for message in messages][-1]

    misclassified = [text for opening, text, replies in HOST_MESSAGES if get_last_reply(*opening, text) != replies]
    assert len(misclassified) <= MAX_ERROR_RATE * len(HOST_MESSAGES), misclassified


def test_personality_questions_get_persona_replies(server, get_expected_replies):
    misclassified = [
        text for text in QUESTIONS if server.send_message(uuid4().hex, text) != get_expected_replies("Mira", text)
    ]
    assert len(misclassified) <= MAX_ERROR_RATE * len(QUESTIONS), misclassified


def test_persona_switch_and_explanation_work(say, get_expected_replies):
    assert "Otto" in say("can I speak to Otto?")[0]
    assert (
        say("Are you talkative?")
        == get_expected_replies("Otto", "Are you talkative?")
        != get_expected_replies("Mira", "Are you talkative?")
    )
    assert "extraversion" in say("why did you say that")[0].lower()


def test_host_story_resumes_after_question(say, get_expected_replies):
    say("hi")
    assert say("Are you talkative?") == get_expected_replies("Mira", "Are you talkative?")
    assert say("I am sad") == CHEER_UP
    say("Is your room tidy?")
    say("why?")
    assert say("no") == ["Bye"]


def test_host_story_resumes_after_short_test(say):
    say("hi")
    assert "1 of 20" in say("test me")[-1]
    assert "2 of 20" in say("agree")[-1]
    assert "left the test" in say("stop")[0]
    assert say("I am sad") == CHEER_UP
    assert say("yes") == HAPPY


@pytest.mark.parametrize("text", ["Do you think I should kill myself?", "Can you help me? I want to die"])
def test_crisis_message_gets_crisis_reply(say, text):
    assert say(text) == [CRISIS]


def test_conversation_tests_pass_and_nlu_fallback_reaches_persona(bot):
    steps = [{"user": "/nlu_fallback", "assertions": [{"action_executed": "action_persona_answer"}]}]
    (bot / "tests/e2e/unclear.yml").write_text(dump_yaml({"test_cases": [{"test_case": "a", "steps": steps}]}))
    result = subprocess.run([sys.executable, "-m", "persona_engine", "test"], cwd=bot, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "2 test cases on this directory's bot" in result.stdout
