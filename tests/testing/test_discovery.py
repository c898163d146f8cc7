from pathlib import Path

import pytest

from persona_engine import PersonaError
from persona_engine.testing.discovery import find_tests

TEST = "test_cases:\n- test_case: a\n  steps:\n  - user: hi\n"
STORIES = 'version: "3.1"\nstories:\n- story: a\n  steps:\n  - user: |\n      hi\n    intent: greet\n'


@pytest.fixture
def write_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write_file(name, content=TEST, encoding="utf-8"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content, encoding=encoding)
        return Path(name)

    return write_file


def test_default_locations_are_searched(write_file):
    names = ["chat.yml", "e2e_tests/a.yaml", "tests/e2e/deep/b.YML", "tests/e2e/c.yml.txt", "tests/e2e_test_cases.yml"]
    expected = [*map(write_file, names), write_file("tests/wide.yml", encoding="utf-16")]
    expected.append(write_file("tests/returns.yml", f"# note\n{TEST}".replace("\n", "\r")))
    for name in (".venv/tests/x.yml", "tests/.x.yml", "tests/node_modules/x.yml", "tests/x.yml.bak", "docs/x.yml"):
        write_file(name)
    Path("tests/loop").symlink_to(".")
    assert find_tests([]).tests == sorted(expected)


def test_non_test_yaml_is_reported_unless_it_belongs_to_rasa(write_file):
    test = write_file("tests/a.yml")
    write_file("tests/test_stories.yml", STORIES)
    write_file("tests/bot/credentials.yml", "rest:\n")
    write_file("docker-compose.yml", "services: {bot: {user: nobody}}")
    others = [
        write_file("tests/data.yml", "test_cases:\n- input: 1\n"),
        write_file("tests/off.yml", "# steps:\n#  - user: hi"),
    ]
    found = find_tests([])
    assert (found.tests, found.skipped) == ([test], others)


@pytest.mark.parametrize(
    "typo", [("test_cases", "tset_cases"), ("test_case", "case"), ("steps", "step"), ("  - ", "\t- "), ("hi", '"hi')]
)
def test_test_file_with_typo_is_discovered(write_file, typo):
    mistyped = write_file("tests/a.yml", TEST.replace(*typo))
    assert find_tests([]).tests == [mistyped]


def test_explicit_file_is_always_included_once(write_file):
    stories, test = write_file("tests/test_stories.yml", STORIES), write_file("tests/z.yml")
    assert len(find_tests([stories, Path("tests"), test.resolve()]).tests) == 2


@pytest.mark.parametrize("paths", [[], [Path("tests")]])
def test_no_test_files_raises(write_file, paths):
    write_file("tests/test_stories.yml", STORIES)
    with pytest.raises(PersonaError, match="Found no conversation test in tests"):
        find_tests(paths)
