from contextlib import closing

import pytest
from typer.testing import CliRunner

from persona_engine import Engine
from persona_engine.cli import app
from persona_engine.storage import open_store


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch, engine):
    monkeypatch.setenv("PERSONA_DATABASE_URL", f"sqlite:///{tmp_path / 'personas.db'}")
    monkeypatch.setattr(Engine, "load", lambda: engine)  # reuses the session's real engine
    monkeypatch.chdir(tmp_path)


def run_command(command):
    return CliRunner().invoke(app, command.split())


def find_persona(name):
    with closing(open_store()) as store:
        return store.find(name)


def test_answer_prints_persona_and_keyed_scores():
    lines = [line.split() for line in run_command("answer ipip50 --persona mira").output.splitlines()]
    assert ["extraversion", "35", "35"] in lines
    assert " ".join(lines[2]) == "E1 4 slightly agree I am the life of the party."


def test_answer_flags_out_of_scope_item(write_file):
    write_file("own.txt", "I like [b]order[/b].\nWhat is the weather in Paris?")
    output = run_command("answer own.txt --points 7").output
    assert "[b]order[/b]" in output and "Paris? [may not be about personality]" in output


def test_fit_saves_private_persona_by_default():
    run_command("answer ipip50 --persona Mira --out answers.xlsx")
    assert "Saved Copy" in run_command("fit answers.xlsx --name Copy").output
    assert (find_persona("Copy").scores, find_persona("Copy").public) == (find_persona("Mira").scores, False)
    run_command("fit answers.xlsx --name Copy --replace --public")
    assert find_persona("Copy").public


def test_fit_requires_replace_option_and_updates_only_scores(write_file):
    write_file("answers.csv", "item,answer\nI like order.,1\nI start conversations.,1")
    original = find_persona("Mira")
    result = run_command("fit answers.csv --name mira --scale 1-5")
    assert (result.exit_code, find_persona("Mira")) == (1, original) and "--replace" in result.output
    output = run_command("fit answers.csv --name mira --scale 1-5 --replace").output
    assert "persona restore Mira" in output and "say little about openness" in output
    assert find_persona("Mira").extraversion < 20 and find_persona("Mira").description == original.description
    run_command("restore Mira")
    assert find_persona("Mira") == original


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("answer own.csv --out ./own.csv", "the questionnaire itself"),
        ("answer own.csv --out out.pdf", ".xlsx or .html"),
        ("answer own.csv --points 12", "2 to 11"),
        ("answer own.csv --persona Mirra", "Did you mean Mira"),
        ("fit own.csv --name Ada", "No column is headed Answer"),
        (f"fit own.csv --name {'x' * 65}", "Shorten it"),
    ],
)
def test_arguments_are_validated_before_model_loads(write_file, monkeypatch, command, message):
    path = write_file("own.csv", "text\nI like order.")
    monkeypatch.delattr(Engine, "load")
    result = run_command(command)
    assert result.exit_code == 1 and message in result.output
    assert path.read_text() == "text\nI like order."


def test_fit_reads_simulate_output(write_file):
    write_file("own.txt", "I like order.\nI love parties.\nI worry a lot.")
    for items, options in ("ipip50", ""), ("own.txt", "--questionnaire own.txt --scale 1-5"):
        assert run_command(f"simulate {items} --people 3 --seed 1 --out people.csv").exit_code == 0
        output = run_command(f"fit people.csv --name Ada --replace --respondent 2 {options}").output
        assert f"Read {3 if options else 50} answers" in output and "not read" not in output
