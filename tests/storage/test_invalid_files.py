"""Invalid persona files: each error has a file, a line and a remedy, and the database does not change."""

import time
from pathlib import Path

import pytest

from persona_engine.errors import PersonaError
from persona_engine.storage import open_store
from persona_engine.storage.persona_files import read_personas
from persona_engine.storage.yaml_loader import MAX_FILE_BYTES

VALID = """\
personas:
  - name: Mira
    traits:
      openness: 20
      conscientiousness: 30
      extraversion: 35
      agreeableness: 15
      neuroticism: 20
"""
ENTRY = VALID.removeprefix("personas:\n")


@pytest.fixture
def get_errors(store, project):
    """Write a file beside a valid one in the project, open the store, and return the error's lines."""

    def collect_errors(content):
        directory = project / "data" / "personas"
        (directory / "a_valid.yml").write_text(VALID.replace("Mira", "Valid"))
        (directory / "bad.yml").write_bytes(content.encode() if isinstance(content, str) else content)
        before = (project / "personas.db").read_bytes()
        with pytest.raises(PersonaError) as caught:
            open_store()
        assert (project / "personas.db").read_bytes() == before
        return str(caught.value).replace(f"{directory}/", "").splitlines()

    return collect_errors


def replace_openness(value):
    return VALID.replace("openness: 20", f"openness: {value}")


def replace_name(name):
    return VALID.replace("Mira", name)


def build_yaml(traits):
    return f"personas:\n  - name: Mira\n    traits: {traits}\n"


@pytest.mark.parametrize(
    ("content", "line", "expected"),
    [
        (VALID + "      openness: 21\n", 9, "already given on line 4. Keep one"),
        (VALID + "      O: 21\n", 9, "already given on line 4"),
        (VALID + ENTRY, 9, "already defined at bad.yml:2. Rename or remove one"),
        (replace_name("Zoë") + ENTRY.replace("Mira", "ZOE\u0308"), 9, "already defined at bad.yml:2"),
        (replace_name("valid"), 2, "already defined at a_valid.yml:2"),
        (VALID + "      opennes: 10\n", 9, "Did you mean `openness`?"),
        (VALID + "    descripton: Hi\n", 9, "Did you mean `description`?"),
        (VALID + "    age: 30\n", 9, "The keys here are: name, description"),
        (VALID + "    openness: 30\n", 9, "Indent it under `traits:`"),
        (VALID + "      scale: 1-5\n", 9, "belongs to the persona"),
        (VALID + "      emotional stability: 5\n", 9, "reverse"),
        (VALID.replace("personas", "persona"), 1, "Did you mean `personas`?"),
        (VALID.replace("      neuroticism: 20\n", ""), 4, "no score for neuroticism. Add it"),
        *(
            (replace_openness(value), 4, "number from 0 to 40")
            for value in ("41", "-1", "true", "", ".nan", "1e1", "0x10")
        ),
        (replace_openness("9" * 5000), 4, "number from 0 to 40"),
        (replace_openness("[20]"), 4, "takes one value"),
        (replace_openness("hihg"), 4, "Did you mean `high`?"),
        (replace_openness("0,8"), 4, "with a point"),
        (replace_openness("0.8"), 4, "`scale: 0-1`"),
        (replace_openness("3.5"), 4, "`scale: 1-5`"),
        (replace_openness("75"), 4, "`scale: 0-100`"),
        (replace_openness("22.5") + "    scale: 0-40\n", 4, "whole number"),
        (replace_openness("101") + "    scale: 0-100\n", 4, "from 0 to 100"),
        (build_yaml("{o: 1, c: 2, e: 3, a: 4, n: 5}"), 3, "`scale: 1-5`"),
        (build_yaml("{o: 1, c: 0, e: 0, a: 1, n: 1}"), 3, "`scale: 0-1`"),
        (build_yaml("[20, 30, 35, 15, 20]"), 3, "no named traits"),
        (VALID + "    scale: 1-7\n", 9, "Use one of 0-40, 1-5, 0-1, 0-100"),
        (VALID + "    public: maybe\n", 9, "true or false"),
        (VALID + "    default: true\n    public: false\n", 9, "must be public"),
        (VALID + "    default: true\n" + ENTRY.replace("Mira", "Nia") + "    default: true\n", 17, "bad.yml:9"),
        (VALID.replace("name: Mira", "public: true"), 2, "has no name"),
        (replace_name(""), 2, "name is empty"),
        (replace_name("M" * 65), 2, "Shorten it to 64"),
        (replace_name(r'"Mi\e[31mra"'), 2, "U+001B"),
        (replace_name("Mi\u200bra"), 2, "U+200B"),
        (VALID + '    description: "a\\0b"\n', 9, "U+0000"),
        (VALID + f"    description: {'x' * 1001}\n", 9, "Shorten it to 1,000"),
        (VALID.replace("      openness", "\topenness"), 4, "Use spaces"),
        (VALID.replace("name: ", "name:\xa0"), 2, "no-break space"),
        (f"```yaml\n{VALID}```\n", 1, "code fence"),
        (replace_name('"Mira'), 2, "not valid YAML"),
        (VALID + "    description: Note: blunt\n", 9, "put quotes around"),
        (replace_name("Zoë").encode("cp1252"), 2, "Save it as plain UTF-8"),
        (replace_name("!!python/name:str Mira"), 2, "tags are not supported"),
        (replace_name("{{name}}"), 2, "used as a key"),
        (replace_name("*star"), 2, "has none above it"),
        (VALID + "    <<: 3\n", 9, "merges only mappings"),
        *((empty, 1, "file is empty") for empty in ("", "# nothing yet\n", "---\n")),
        *((shape, 1, "Start the file with `personas:`") for shape in ("personas:\n", ENTRY, "name: Mira\n", "hi")),
        *((f"{VALID}    type: {bad}\n", 9, "not a four-letter type") for bad in ("INXJ", "", "INTJ-X")),
        ("personas:\n  - name: Ida\n    type: [I, N, T, J]\n", 3, "one value"),
        ("personas:\n  - name: Ida\n    type: INTJ\n    traits: {neuroticism: 4}\n", 4, "`scale: 1-5`"),
        ("personas:\n  - name: Ida\n    traits: INTJ\n", 3, "`type: INTJ`"),
        ("personas: [Mira]", 1, "not a persona"),
        (VALID + "    line: 3\n", 9, "Unknown key 'line'"),
    ],
    ids=lambda value: ascii(value)[-30:],
)
def test_single_error_has_line_and_remedy(get_errors, content, line, expected):
    error, summary = get_errors(content)
    assert error.startswith(f"bad.yml:{line}: ")
    assert expected in error
    assert summary == "Found 1 error. Nothing was imported."


def test_all_errors_are_reported_together(get_errors):
    invalid = replace_openness("41").replace("30", "true").replace("agreeableness", "agreableness")
    *errors, summary = get_errors(invalid + ENTRY.replace("35", "-1"))
    assert [int(error.split(":")[1]) for error in errors] == [4, 4, 5, 7, 9, 13]
    assert summary.startswith("Found 6 errors.")


def test_cross_field_errors_are_reported_with_field_errors(get_errors):
    first = build_yaml("{o: 1, c: 2, e: 3, a: 4, n: 5}") + "    default: true\n    description: [a]\n"
    *errors, _ = get_errors(first + "  - name: MIRA\n    public: false\n    default: true\n    type: X\n")
    expected = [(3, "`scale: 1-5`"), (5, "one value"), (6, "already defined"), (8, "must be public")]
    expected += [(8, "already a default"), (9, "four-letter type")]
    for error, (line, text) in zip(errors, expected, strict=True):
        assert error.startswith(f"bad.yml:{line}: ") and text in error


def test_unreadable_file_does_not_hide_other_errors():
    Path("bad.yml").write_text(replace_openness("41"))
    with pytest.raises(PersonaError, match=r"(?s)gone.yml: No such file.*data: This is a directory.*bad.yml:4"):
        read_personas(map(Path, ["gone.yml", "data", "bad.yml"]))


def test_tag_with_invalid_escape_is_rejected(get_errors):
    assert get_errors(replace_name("!%c0%80 Mira"))[0].startswith("bad.yml:")


def build_exponential_yaml(first, step):
    return f"a0: &a0 {first}\n" + "".join(f"a{n + 1}: &a{n + 1} {step.replace('*', f'*a{n}')}\n" for n in range(60))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        pytest.param(build_exponential_yaml("[x]", "[*, *]"), "too many values", id="aliases"),
        pytest.param(build_exponential_yaml("{k: v}", "{<<: [*, *]}"), "too many values", id="merges"),
        pytest.param("personas: &all [*all]", "inside its own anchor", id="cycle"),
        pytest.param("[" * 50 + "]" * 50, "nested", id="depth"),
        pytest.param("[" * 200_000, "nest", id="endless depth"),
        pytest.param("#" * (MAX_FILE_BYTES + 1), "larger than 10 MB", id="size"),
    ],
)
def test_unbounded_files_are_rejected_quickly(get_errors, content, expected):
    start_time = time.process_time()
    assert expected in get_errors(content)[0]
    assert time.process_time() - start_time < 2
