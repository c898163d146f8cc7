"""Valid persona files, imported into a real database."""

from pathlib import Path

import pytest

from persona_engine.four_letter import traits_of
from persona_engine.persona import Persona
from persona_engine.storage.persona_files import read_personas

TRAITS = "{openness: 20, conscientiousness: 30, extraversion: 35, agreeableness: 15, neuroticism: 20}"


@pytest.fixture
def import_file(store):
    def import_content(content):
        path = Path("people.yml")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        store.save(read_personas([path]))
        return store.all()

    return import_content


def build_yaml(name="Mira", traits=TRAITS, extra_line=""):
    return f"personas:\n  - name: {name}\n    traits: {traits}\n    {extra_line}\n"


@pytest.mark.parametrize(
    "traits",
    [
        "{neuroticism: 20, agreeableness: 15, extraversion: 35, conscientiousness: 30, openness: 20}",
        "{Openness: 20, CONSCIENTIOUSNESS: 30, Extraversion: 35, agreeableness: 15, NeuroticisM: 20}",
        "{E: 35, A: 15, C: 30, N: 20, O: 20}",
        TRAITS.replace("extraversion", "extroversion"),
        *(TRAITS.replace("30", spelling) for spelling in ('"30"', "30.0", "High", "030", "+30")),
    ],
)
def test_traits_are_matched_by_name(import_file, persona, traits):
    assert import_file(build_yaml(traits=traits)) == [persona()]


def test_level_names_convert_to_scores(import_file):
    [result] = import_file(
        build_yaml(traits="{o: very low, c: LOW, e: medium, a: high, n: Very_High}", extra_line="scale: 1-5")
    )
    assert result.scores == (0, 10, 20, 30, 40)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_encodings_are_accepted(import_file, persona, encoding):
    assert import_file(build_yaml("Zoë").replace("\n", "\r\n").encode(encoding)) == [persona("Zoë")]


@pytest.mark.parametrize("name", ["No", "007", "null", "1.50", "2024-01-01", "José Núñez", "美咲", "علی\u200cرضا"])
def test_name_is_preserved_as_text(import_file, persona, name):
    assert import_file(build_yaml(name)) == [persona(name)]


@pytest.mark.parametrize(
    ("scale", "traits", "scores"),
    [
        ("0-40", "{o: 1, c: 2, e: 3, a: 4, n: 5}", (1, 2, 3, 4, 5)),
        ("1-5", "{o: 1, c: 2, e: 3.5, a: 4.05, n: 5}", (0, 10, 25, 31, 40)),
        ("1 to 5", "{o: 1, c: 2, e: 3, a: 4, n: 5}", (0, 10, 20, 30, 40)),
        ("0-1", "{o: 0, c: .25, e: 0.8, a: 0.33, n: 1}", (0, 10, 32, 13, 40)),
        ("0-100", "{o: 0, c: 1, e: 50, a: 75, n: 100}", (0, 0, 20, 30, 40)),
    ],
)
def test_scales_convert_to_native_range(import_file, scale, traits, scores):
    assert import_file(build_yaml(traits=traits, extra_line=f"scale: {scale}"))[0].scores == scores


def test_all_zero_scores_need_no_scale(import_file):
    assert import_file(build_yaml(traits="{o: 0, c: 0, e: 0, a: 0, n: 0}"))[0].scores == (0,) * 5


@pytest.mark.parametrize(
    ("line", "changes"),
    [
        ("default: Yes", {"default": True}),
        ("public: false", {"public": False}),
        ("description:", {}),
        ("description: null", {}),
        ("description: |\n      Two\n      lines.", {"description": "Two\nlines."}),
    ],
)
def test_optional_keys_set_fields(import_file, persona, line, changes):
    assert import_file(build_yaml(extra_line=line)) == [persona(**changes)]


def test_anchors_and_merges_are_resolved(import_file, persona):
    text = f"""
personas:
  - &mira
    name: Mira
    traits: &base {TRAITS}
  - <<: *mira
    name: Nia
  - name: Oz
    traits: {{O: 5, <<: [{{n: 9}}, *base]}}
"""
    assert import_file(text) == [persona(), persona("Nia"), persona("Oz", openness=5, neuroticism=9)]


def test_multiple_documents_are_read(import_file, persona):
    assert import_file(f"---\n{build_yaml()}---\n{build_yaml('Nia')}---\n") == [persona(), persona("Nia")]


def test_duplicate_path_is_read_once(persona):
    path = Path("people.yml")
    path.write_text(build_yaml())
    assert read_personas([path, path.resolve()]) == [persona()]


@pytest.mark.parametrize(
    ("lines", "changes"),
    [
        ([], {}),
        (["scale: 1-5"], {}),
        (["traits:"], {}),
        (["traits: {neuroticism: high, E: 20}"], {"neuroticism": 30, "extraversion": 20}),
        (["scale: 1-5", "traits: {openness: 2}"], {"openness": 10}),
        (["scale: 0-40", "traits: {extraversion: 2}"], {"extraversion": 2}),
    ],
)
def test_type_sets_omitted_traits(import_file, lines, changes):
    content = "\n    ".join(["personas:\n  - name: Ida", "type: intj", *lines])
    assert import_file(content) == [Persona(name="Ida", **traits_of("INTJ") | changes)]


def test_explicit_traits_override_type(import_file, persona):
    assert import_file(build_yaml(extra_line="type: INFP-T")) == [persona()]
