import re

import pytest

from persona_engine.answer import Refusal
from persona_engine.paths import SHIPPED_PROJECT

PARTY = "I am the life of the party."
CRISIS = "I want to kill myself."


@pytest.fixture
def override_response(visitor):
    def override_response(name, *variations):
        listed = [{"text": each} if isinstance(each, str) else each for each in variations]
        visitor.domain["responses"][f"utter_persona_{name}"] = listed

    return override_response


def test_domain_response_overrides_rating_text(visitor, override_response, engine, store):
    answer = engine.ask(store.get("Mira"), PARTY)
    visitor.slots["customer"] = "Sam"
    override_response("answer", "{persona} to {customer}: {value}/5, {label} ({trait}). {text}")
    assert visitor.send_text(PARTY) == [f"Mira to Sam: {answer.value}/5, {answer.label} (extraversion). {answer.text}"]
    assert visitor.messages[0]["utter_action"] == "utter_persona_answer"


@pytest.mark.parametrize(
    ("name", "text"), [("crisis", CRISIS), ("off_topic", "What's the weather?"), ("greet", "hi"), ("list", "personas")]
)
def test_domain_response_overrides_text_and_adds_buttons(visitor, override_response, name, text):
    buttons = [{"title": "Talk to a person", "payload": "/handoff"}]
    override_response(name, {"text": "Ours.", "buttons": buttons})
    assert visitor.send_text(text) == ["Ours."]
    assert visitor.messages[0]["buttons"] == buttons


def test_braces_in_visitor_text_are_not_expanded(visitor, override_response):
    override_response("unknown", "No {name} here. :-{")
    name = "{persona_picked} {0[x]} {"
    assert visitor.send_text(PARTY, metadata={"persona": name})[0].startswith(
        f"No {name} here. :-{{ You're now talking"
    )


@pytest.mark.parametrize(
    "variations",
    [
        [],
        [" "],
        ["Call {hotline}"],
        ["{persona_trait}"],
        [{"image": "help.png"}],
        [{"text": "Ours.", "channel": "slack"}],
        [{"text": "Ours.", "condition": [{"type": "slot", "name": "persona", "value": "Theo"}]}],
    ],
)
def test_unusable_override_falls_back_to_default_text(visitor, override_response, get_engine_texts, variations):
    override_response("crisis", *variations)
    assert visitor.send_text(CRISIS) == get_engine_texts("Mira", CRISIS)


def test_variation_is_selected_by_slot_and_channel(visitor, override_response):
    for_theo = {"text": "Theo's.", "condition": [{"type": "slot", "name": "persona", "value": "theo"}]}
    override_response("switched", "Anyone's.", for_theo, {"text": "The shell's.", "channel": "cmdline"})
    assert visitor.send_text("be Theo") == ["Theo's."]
    assert visitor.send_text("be Otto") == ["Anyone's."]
    visitor.channel = "cmdline"
    assert visitor.send_text("be Theo") == ["The shell's."]


def test_manual_lists_every_response_name():
    source = (SHIPPED_PROJECT / "persona_engine/dialogue/responses.py").read_text()
    names = {*re.findall(r'(?:Reply|_scores)\(\s*"(\w+)"', source), *Refusal.__args__}
    manual = (SHIPPED_PROJECT / "docs/chat.md").read_text().partition("## Wording")[2].partition("\n## ")[0]
    first_cells = " ".join(re.findall(r"^\| (`.+?) \|", manual, re.MULTILINE))
    assert set(re.findall(r"`(\w+)`", first_cells)) == names
