"""Any file content gives either valid personas or an error that names the file."""

from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from persona_engine.errors import PersonaError
from persona_engine.persona import LEVELS, TRAITS
from persona_engine.scaffold.yaml_file import dump_yaml
from persona_engine.storage.persona_files import read_personas
from persona_engine.storage.persona_schema import SCALES, PersonaEntry, TraitScores
from persona_engine.storage.validation import validate_personas

KEYS = [*PersonaEntry.get_keys(), *TraitScores.get_keys(), "line", "key_lines"]
WORDS = st.sampled_from(["personas", "<<", "INTJ", "esfp-t", "٣", "²", *KEYS, *LEVELS, *SCALES])
SCALARS = WORDS | st.none() | st.booleans() | st.integers(-1, 101) | st.floats() | st.text(max_size=8) | st.dates()
ANY_YAML = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(SCALARS, inner, max_size=3), max_leaves=6
)
SCORES = st.integers(0, 40) | SCALARS
PERSONA_LIKE_ENTRIES = st.fixed_dictionaries(
    {"name": st.text(max_size=8)},
    optional={
        "type": st.just("INTJ") | ANY_YAML,
        "scale": st.sampled_from(list(SCALES)) | SCALARS,
        "traits": st.dictionaries(st.sampled_from(TRAITS), SCORES) | ANY_YAML,
        "default": st.booleans() | SCALARS,
    },
)
DOCUMENTS = ANY_YAML | st.fixed_dictionaries({"personas": st.lists(PERSONA_LIKE_ENTRIES | ANY_YAML, max_size=2)})


@settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck), max_examples=300)
@given(content=st.binary(max_size=40) | DOCUMENTS.map(dump_yaml).map(str.encode))
def test_any_file_is_read_or_rejected(content):
    Path("any.yml").write_bytes(content)
    try:
        personas = read_personas([Path("any.yml")])
    except PersonaError as error:
        assert str(error).startswith("any.yml:")
        assert str(error).endswith("Nothing was imported.")
    else:
        assert validate_personas(personas) == personas
