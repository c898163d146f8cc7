import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from persona_engine.cli import app

MODEL_LIBRARIES = {"torch", "transformers", "spacy", "onnxruntime", "tensorflow", "numpy", "rasa", "rasa_sdk"}


@pytest.fixture(autouse=True)
def temporary_database(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PERSONA_DATABASE_URL", f"sqlite:///{tmp_path / 'personas.db'}")


def invoke_cli(*arguments, exit_code=0):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result.output


def run_subprocess(*arguments, **environment):
    command = [sys.executable, "-m", "persona_engine", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, check=False)


def write_file(name, openness=10, extra_line="", file="new.yml"):
    traits = f"{{o: {openness}, c: 11, e: 12, a: 13, n: 14}}"
    Path(file).write_text(f"personas:\n  - name: {name}\n    traits: {traits}\n    {extra_line}\n", encoding="utf-8")
    return file


def test_version_option_prints_version():
    assert invoke_cli("--version").startswith("persona-engine 0.")


def test_list_prints_shipped_personas():
    heading, *rows = invoke_cli("list").splitlines()
    assert heading.split() == ["Name", *"OCEAN", "Description"]
    assert len(rows) == 6
    assert "Mira  20 30 35 15 20  default  A blunt, sociable planner." in rows


def test_import_reports_changes():
    files = write_file("Nia", extra_line="default: true"), write_file("rex", file="rex.yaml")
    assert invoke_cli("import", *files) == "Added Nia.\nReplaced rex.\nNia now answers by default.\n"
    assert invoke_cli("import", *files) == "Up to date: Nia, rex.\n"


def test_import_is_atomic_across_files():
    before = invoke_cli("export")
    files = write_file("Nia"), write_file("Oz", 41, file="oz.yml"), write_file("Pia", "true", file="pia.yml")
    locations = [line.split(": ")[0] for line in invoke_cli("import", *files, exit_code=1).splitlines()]
    assert locations == ["oz.yml:3", "pia.yml:3", "Found 2 errors. Nothing was imported."]
    assert invoke_cli("export") == before


def test_export_then_import_changes_nothing():
    invoke_cli("import", write_file("No", extra_line="public: false"))
    output = invoke_cli("show", "no")
    assert output.startswith("No (private)")
    assert invoke_cli("export", "--out", "all.yml") == "Wrote 7 personas to all.yml.\n"
    assert Path("all.yml").read_text() == invoke_cli("export")
    assert invoke_cli("import", "all.yml") == "Up to date: Hana, Juno, Mira, No, Otto, Rex, Theo.\n"
    assert invoke_cli("show", "no") == output


def test_export_filters_by_name():
    names = [line for line in invoke_cli("export", "theo", "MIRA", "mira").splitlines() if "name:" in line]
    assert names == ["- name: Theo", "- name: Mira"]
    invoke_cli("export", "Mira", "Nobody", "--out", "some.yml", exit_code=1)
    assert not Path("some.yml").exists()
    assert "Cannot write" in invoke_cli("export", "--out", "no/such/directory.yml", exit_code=1)


def test_restore_adds_versions_that_show_lists():
    invoke_cli("import", write_file("Rex", 1))
    invoke_cli("import", write_file("Rex", 2))
    assert invoke_cli("restore", "rex") == "Restored Rex from version 2.\n"
    assert invoke_cli("restore", "rex", "--version", "1") == "Restored Rex from version 1.\n"
    output = invoke_cli("show", "rex")
    assert "openness           12/40  low" in output
    assert [line[:11].strip() for line in output.splitlines()[-5:]] == ["5 (current)", "4", "3", "2", "1"]


def test_show_prints_percentiles_and_type():
    output = invoke_cli("show", "mira")
    assert "extraversion       35/40  high    percentile 95" in output
    assert "Nearest four-letter type: ESTJ. The mapping from traits to types is approximate." in output


def test_show_prints_imported_type():
    Path("ida.yml").write_text("personas:\n  - name: Ida\n    type: Infp\n")
    invoke_cli("import", "ida.yml")
    assert "type: INFP." in invoke_cli("show", "Ida")


def test_delete_and_restore_report_default_change():
    assert invoke_cli("delete", "mira") == "Deleted Mira. To undo: persona restore Mira\nTheo now answers by default.\n"
    assert "Mira" not in invoke_cli("list")
    assert "Mira" in invoke_cli("list", "--deleted")
    assert invoke_cli("show", "Mira").startswith("Mira (deleted)")
    assert invoke_cli("restore", "Mira").endswith("Mira now answers by default.\n")


def test_deleting_all_personas_is_reported():
    outputs = [invoke_cli("delete", name) for name in ("Hana", "Juno", "Mira", "Otto", "Rex", "Theo")]
    assert "No public persona is left" in outputs[-1]
    assert "There are no personas" in invoke_cli("list")


def test_names_and_descriptions_are_not_parsed_as_markup():
    name, description = "[bold]Al[/red] :smile:", "{braces} <b>tags</b> [link=x]y[/link]"
    assert name in invoke_cli("import", write_file(f"'{name}'", extra_line=f"description: '{description}'"))
    for output in (invoke_cli("list"), invoke_cli("show", name)):
        assert name in output and description in output


def test_error_is_one_line_on_stderr():
    result = run_subprocess("show", "Mirra")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == "There is no persona named 'Mirra'. Did you mean Mira?\n"


def test_unencodable_name_is_escaped():
    invoke_cli("import", write_file("美咲"))
    assert "\\u7f8e" in run_subprocess("list", PYTHONIOENCODING="latin-1").stdout


def get_imported_packages(*arguments):
    result = run_subprocess(*arguments, PYTHONPROFILEIMPORTTIME="1")
    assert result.returncode == 0
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in result.stderr.splitlines()}


@pytest.mark.parametrize("command", ["--help", "list", "show Mira", "import new.yml"])
def test_no_model_library_is_imported(command):
    write_file("Nia")
    packages = get_imported_packages(*command.split())
    assert "typer" in packages
    assert not packages & MODEL_LIBRARIES
    assert command != "--help" or "sqlalchemy" not in packages


def test_yaml_parser_is_imported_only_when_files_changed():
    assert "ruamel" in get_imported_packages("list")
    assert "ruamel" not in get_imported_packages("list")
