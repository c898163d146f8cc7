"""Any message, metadata or slot value gets a reply other than the failure reply."""

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from persona_engine.dialogue import responses
from persona_engine.dialogue.state import DialogueState
from persona_engine.language.requests import Request
from persona_engine.persona import TRAITS

TEXT = st.text(st.characters(exclude_categories=()), max_size=30)  # includes lone surrogates
NUMBER = st.integers(-1, 6) | st.sampled_from([40, 41, 2.0, 2.5, True, 10**30])
JSON = st.recursive(
    st.none() | NUMBER | TEXT | st.sampled_from(["Theo", "openness"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=4,
)
PREFIXES = ["", "switch to ", "Do you like ", "be Theo. ", "/persona_test", "why", "3", "test me", "mirror me", "stop"]
MESSAGE = st.tuples(st.sampled_from([*PREFIXES, "my scores", "stop mirroring"]), st.just("") | TEXT).map("".join)


def build_record(**keys):
    return st.fixed_dictionaries(keys)


VALUE = st.integers(1, 5)
ALMOST_VALID_SLOTS = {
    "persona_visitor_scores": build_record(**{**dict.fromkeys(TRAITS, VALUE), "openness": NUMBER}),
    "persona_test": build_record(
        answers=st.lists(VALUE, min_size=18, max_size=21) | st.lists(NUMBER), paused=st.booleans()
    ),
    "persona_mirroring": st.booleans(),
    "persona_explanation": build_record(
        persona=TEXT,
        scores=st.lists(VALUE, min_size=4, max_size=6),
        answers=st.lists(build_record(question=JSON, trait=st.sampled_from(TRAITS) | JSON, value=NUMBER), max_size=1),
    ),
}
SLOTS = st.fixed_dictionaries(
    {}, optional={slot: JSON | ALMOST_VALID_SLOTS.get(slot, st.nothing()) for slot in DialogueState().to_slots()}
)


@settings(max_examples=250, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(
    slots=SLOTS,
    texts=st.lists(MESSAGE, min_size=1, max_size=3),
    request=st.sampled_from(Request),
    metadata=JSON | build_record(persona=JSON, persona_details=st.just(True) | JSON),
    entities=build_record(persona=JSON, persona_item=JSON, persona_value=JSON),
)
def test_arbitrary_input_gets_reply(create_visitor, slots, texts, request, metadata, entities):
    visitor = create_visitor()
    visitor.slots.update(slots)
    for text in texts:
        replies = visitor.send_text(text, request.value, 1.0, "persona_test", metadata, **entities)
        assert replies
        assert responses.FAILED.text not in replies
