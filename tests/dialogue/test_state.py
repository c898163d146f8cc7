import pytest
import yaml

from persona_engine.dialogue.state import DialogueState
from persona_engine.paths import SHIPPED_PROJECT
from persona_engine.persona import TRAITS

# The format in which existing databases hold the slots.
STORED_SLOTS = {
    "persona": "Zoë",
    "persona_trait": "extraversion",
    "persona_answer": 5,
    "persona_visitor_scores": dict(zip(TRAITS, (0, 10, 20, 30, 40), strict=True)),
    "persona_mirroring": True,
    "persona_explanation": {
        "persona": "Zoë",
        "scores": [20, 30, 35, 15, 20],
        "answers": [{"question": None, "trait": "extraversion", "value": 5}],
    },
    "persona_in_metadata": "zoë",
    "persona_picked": "Zoë",
    "persona_test": {"answers": [4, 2], "paused": False},
}


def test_state_has_one_field_per_domain_slot():
    domain = yaml.safe_load((SHIPPED_PROJECT / "domain.yml").read_text())
    assert DialogueState().to_slots().keys() == domain["slots"].keys()


def test_stored_slots_round_trip_and_host_slots_are_ignored():
    assert (
        DialogueState.from_slots({**STORED_SLOTS, "persona_name": "Other", "city": "Oslo"}).to_slots() == STORED_SLOTS
    )


@pytest.mark.parametrize(
    ("slot", "value"),
    [
        ("persona", 7),
        ("persona_answer", True),
        ("persona_answer", 6),
        ("persona_mirroring", "true"),
        ("persona_mirroring", None),
        ("persona_visitor_scores", {"openness": 20}),
        ("persona_visitor_scores", dict.fromkeys(TRAITS, 41)),
        ("persona_visitor_scores", dict.fromkeys("abcde", 20)),
        ("persona_explanation", {**STORED_SLOTS["persona_explanation"], "answers": []}),
        ("persona_test", {"answers": [3] * 20, "paused": False}),
        ("persona_test", {"answers": []}),
    ],
)
def test_invalid_value_resets_only_its_slot(slot, value):
    expected = {**STORED_SLOTS, slot: DialogueState().to_slots()[slot]}
    assert DialogueState.from_slots({**STORED_SLOTS, slot: value}).to_slots() == expected
