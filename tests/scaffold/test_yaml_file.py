import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from persona_engine.errors import PersonaError
from persona_engine.scaffold.yaml_file import YamlFile


def add_entries(tmp_path, text, entries=("x",)):
    path = tmp_path / "domain.yml"
    path.write_bytes(text.encode())
    return YamlFile.from_path(path).add_entries("k", entries if isinstance(entries, dict) else list(entries)).text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("k:\n- a\n\n# about z\nz: 1\n", "k:\n- a\n- x\n\n# about z\nz: 1\n"),
        (
            "k:  # all\n    # first\n    - a:\n        b: c\n",
            "k:  # all\n    # first\n    - a:\n        b: c\n    - x\n",
        ),
        ("k:\n  - a", "k:\n  - a\n  - x\n"),
        ("\ufeffk:\r\n  - é😀\r\nz: 1\r\n", "\ufeffk:\r\n  - é😀\r\n  - x\r\nz: 1\r\n"),
        ("  k:\n  - a\n  z: 1\n", "  k:\n  - a\n  - x\n  z: 1\n"),
        ("k:\n  - &a a\nz: *a\n", "k:\n  - &a a\n  - x\nz: *a\n"),
        ("k: &unused\n  - a\n", "k: &unused\n  - a\n  - x\n"),
        ("k:\n- |\n  # text\n", "k:\n- x\n- |\n  # text\n"),
        ("k:  # none yet\nz: 1\n", "k:  # none yet\n  - x\nz: 1\n"),
        ("k: null\n", "k: # null\n  - x\n"),
        ("k: []  # none\n", "k: [x]  # none\n"),
        ("k: [a, no]\n", "k: [a, no, x]\n"),
        ("k: [a,]\n", "k: [a,x]\n"),
        ("k: [  # all\n  a\n]\n", "k: [  # all\n  x,\n  a\n]\n"),
        ("", "k:\n  - x\n"),
        ("# k:\n#  - a\n", "# k:\n#  - a\n\nk:\n  - x\n"),
        ("---\nz: 1\n...\n", "---\nz: 1\n\nk:\n  - x\n...\n"),
        ("z: |\n  text", "k:\n  - x\n\nz: |\n  text"),
        ('z: "\\ud83d\\ude00"\ny: =\n', 'z: "\\ud83d\\ude00"\ny: =\n\nk:\n  - x\n'),
    ],
)
def test_list_entries_are_added_by_insertion_only(tmp_path, before, after):
    assert add_entries(tmp_path, before) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("k: {}\n", "k: {x: {y: true}}\n"),
        ("k:\n  a: &a {y: 1}\n  b:\n    <<: *a\n", "k:\n  a: &a {y: 1}\n  b:\n    <<: *a\n  x:\n    y: true\n"),
    ],
)
def test_mapping_entries_are_added(tmp_path, before, after):
    assert add_entries(tmp_path, before, {"x": {"y": True}}) == after


@pytest.mark.parametrize("text", ["k: &a [a]\nz: *a\n", "z: &a\n- a\nk: *a\n", "z: &a {k: [a]}\n<<: *a\n", "{z: 1}"])
def test_edit_that_changes_another_section_is_rejected(tmp_path, text):
    with pytest.raises(PersonaError, match="Cannot add to `k`"):
        add_entries(tmp_path, text)


LINES = ["k:", "k: [a", "k: ~", "z:", "y: |", "y: |+", "- a", "  - b", "  c: d", "  ]", "# c", "  # c", "", "..."]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(LINES), max_size=5, unique=True), st.sampled_from(["\n", "\r\n"]))
def test_any_file_is_extended_or_rejected(tmp_path_factory, lines, ending):
    text = ending.join(lines)
    try:
        edited = add_entries(tmp_path_factory.getbasetemp(), text)
    except PersonaError:
        return
    characters = iter(edited)
    assert all(character in characters for character in text)
    assert "x" in edited
