from textwrap import dedent

import pytest
from services import database_url, postgres  # noqa: F401

from persona_engine.testing.case_files import read_cases
from persona_engine.testing.vocabulary import Vocabulary

VOCABULARY = Vocabulary(
    slots={"persona": "text", "persona_answer": "any", "name": "text", "order": "any"},
    actions=frozenset({"action_order", "action_pay"}),
    responses=frozenset({"utter_hi", "utter_bye", "utter_faq", "utter_faq/hours"}),
)


@pytest.fixture
def read(tmp_path):
    """Reads each text, or bytes, as a test file."""

    def read_contents(*contents):
        paths = [tmp_path / f"{name}.yml" for name in "abc"[: len(contents)]]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())
        return read_cases(paths, VOCABULARY)

    return read_contents
