import json
from dataclasses import asdict

import pytest
from typer.testing import CliRunner

from persona_engine.cli import app
from persona_engine.storage import open_store


@pytest.fixture(autouse=True)
def temporary_database(tmp_path, monkeypatch):
    monkeypatch.setenv("PERSONA_DATABASE_URL", f"sqlite:///{tmp_path / 'personas.db'}")


def test_json_output_has_all_answer_fields(engine):
    question = "From 1 to 7, do you enjoy parties?"
    result = CliRunner().invoke(app, ["ask", "mira", question, "--json"])
    assert json.loads(result.output) == asdict(engine.ask(open_store().get("Mira"), question))
    assert json.loads(result.output)["scaled_value"] >= 5


def test_markup_is_printed_as_text():
    result = CliRunner().invoke(app, ["ask", "Mira", "Do you like {braces}?"])
    assert "{braces}" in result.output


def test_unknown_persona_error_suggests_nearest_name():
    result = CliRunner().invoke(app, ["ask", "Mirra", "Are you tidy?"])
    assert result.exit_code == 1
    assert "Mira" in result.output
