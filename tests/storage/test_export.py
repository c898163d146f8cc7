"""Export, and its round trip through import."""

from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from persona_engine.errors import PersonaError
from persona_engine.persona import TRAITS, Persona
from persona_engine.storage import SaveResult
from persona_engine.storage.persona_files import read_personas, to_yaml, write_personas
from persona_engine.storage.validation import find_description_error, find_name_error

SETTINGS = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
YAML_LOOKALIKES = st.sampled_from(["No", "007", "null", "~", "<<", "1e3", "- a", "a: b", "a #b", "*a", "!a", "'", "="])
TEXT = YAML_LOOKALIKES | st.text(max_size=20) | st.text(" \n\t\xa0\u2028\ufeff:#'\"aë😀", max_size=200)
PERSONAS = st.builds(
    Persona,
    name=TEXT.filter(lambda text: not find_name_error(text.strip())),
    description=TEXT.filter(lambda text: not find_description_error(text)),
    public=st.booleans(),
    **dict.fromkeys(TRAITS, st.integers(0, 40)),
)


@settings(SETTINGS, max_examples=60)
@given(generated=PERSONAS)
@example(generated=Persona(name="No", default=True, **dict(zip(TRAITS, (1, 2, 3, 4, 5), strict=True))))
def test_export_then_import_changes_nothing(store, generated):
    store.save([generated])
    before, versions = store.all(), store.versions(generated.name)
    write_personas(before, Path("all.yml"))
    assert store.save(read_personas([Path("all.yml")])) == SaveResult(unchanged=[each.name for each in before])
    assert (store.all(), store.versions(generated.name)) == (before, versions)


@settings(SETTINGS, max_examples=200)
@given(
    start=st.integers(0, 170),
    length=st.integers(0, 12),
    damage=st.binary(max_size=4) | (TEXT | st.text("[]{}&*!|>%?-:,\\\n\t ", max_size=6)).map(str.encode),
)
def test_corrupted_file_is_read_or_rejected(persona, start, length, damage):
    valid = to_yaml([persona()])
    Path("damaged.yml").write_bytes(valid[:start] + damage + valid[start + length :])
    try:
        read_personas([Path("damaged.yml")])
    except PersonaError as error:
        assert str(error).startswith("damaged.yml:")


def test_yaml_1_1_boolean_name_is_quoted(persona):
    assert b"name: 'No'" in to_yaml([persona("No")])


def test_empty_export_can_be_imported():
    write_personas([], Path("none.yml"))
    assert read_personas([Path("none.yml")]) == []


def test_failed_write_preserves_existing_file(project, persona, monkeypatch):
    def raise_disk_full(path, data):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    Path("all.yml").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", raise_disk_full)
    with pytest.raises(PersonaError, match="No space left"):
        write_personas([persona()], Path("all.yml"))
    assert {path.name: path.read_text() for path in project.iterdir() if path.is_file()} == {"all.yml": "old"}


def test_write_preserves_symlink_and_mode(persona):
    Path("real.yml").touch(0o600)
    Path("link.yml").symlink_to("real.yml")
    write_personas([persona()], Path("link.yml"))
    assert read_personas([Path("real.yml")]) == [persona()]
    assert Path("real.yml").stat().st_mode & 0o777 == 0o600
