import inspect
import json
import os
import re
import subprocess

import pytest

from persona_engine import PersonaError
from persona_engine.dialogue import responses
from persona_engine.launcher.rasa_environment import ensure_rasa_python, get_rasa_variables
from persona_engine.testing.vocabulary import (
    DEFAULT_ACTION_NAMES,
    DEFAULT_SLOT_NAMES,
    PLUGIN_RESPONSES,
    PREFIX_RESPONSES,
    Vocabulary,
)

PRINT_DEFAULT_NAMES = """
import json
from rasa.shared.core.constants import DEFAULT_ACTION_NAMES, DEFAULT_SLOT_NAMES
print(json.dumps([sorted(DEFAULT_ACTION_NAMES), sorted(DEFAULT_SLOT_NAMES)]))
"""


def test_default_names_match_rasa():
    command = [ensure_rasa_python(), "-c", PRINT_DEFAULT_NAMES]
    output = subprocess.check_output(command, env=os.environ | get_rasa_variables())
    assert json.loads(output) == [sorted(DEFAULT_ACTION_NAMES), sorted(DEFAULT_SLOT_NAMES)]


def test_every_plugin_reply_is_known():
    names = re.findall(r'(?:Reply|_scores)\(\s*"(\w+)"', inspect.getsource(responses))
    assert len(names) > 20
    assert {f"utter_persona_{name}" for name in [*names, "crisis"]} <= PLUGIN_RESPONSES | PREFIX_RESPONSES


def test_names_are_read_from_domain_directory_and_training_data(tmp_path):
    files = {
        "domain/a.yml": "slots: {city: {type: text}}\nforms: {trip_form: }\nactions:\n",
        "domain/more/b.yaml": "actions: [action_a, action_b: {send_domain: true}, utter_elsewhere]",
        "data/faq.yml": r'responses: {utter_faq/hours: [text: "Nine \ud83d\ude00"]}',
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    vocabulary = Vocabulary.from_project(tmp_path)
    assert vocabulary.slots.items() >= {"city": "text", "requested_slot": None}.items()
    assert vocabulary.actions >= {"action_a", "action_b", "trip_form", "utter_faq", "action_restart"}
    assert vocabulary.responses - PLUGIN_RESPONSES == {"utter_faq", "utter_faq/hours", "utter_elsewhere"}


def test_missing_domain_raises(tmp_path):
    with pytest.raises(PersonaError, match="persona init"):
        Vocabulary.from_project(tmp_path)
