import subprocess
import sys

from ruamel.yaml import YAML

from persona_engine.launcher.rasa_model import find_rasa_project
from persona_engine.paths import SHIPPED_PROJECT

ADA = "personas:\n- name: Ada\n  traits: {O: 30, C: 30, E: 10, A: 20, N: 10}\n"


def run_cli(*arguments, cwd):
    command = [sys.executable, "-m", "persona_engine", *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=900)


def test_new_project_is_copy_of_shipped_bot(directory, monkeypatch):
    directory.run_init()
    for name in ("domain.yml", "data/nlu.yml", "data/rules.yml", "data/personas/personas.yml", "endpoints.yml"):
        assert directory.read_text(name) == (SHIPPED_PROJECT / name).read_text()
    assert YAML(typ="safe").load(directory.read_text("config.yml"))["assistant_id"] == directory.path.name
    assert {"personas.db*", "models/*.tar.gz"} <= set(directory.read_text(".gitignore").split())
    monkeypatch.chdir(directory.path)
    assert find_rasa_project() == directory.path


def test_unrelated_files_and_existing_personas_are_preserved(directory):
    files = {"data/chart.yml": "{{ not: yaml", "domain/order.py": "", ".gitignore": "*.log\n", "README.md": "Hi\n"}
    directory.run_init({**files, "data/personas/ada.yaml": ADA})
    assert [path.name for path in (directory.path / "data/personas").iterdir()] == ["ada.yaml"]
    assert (directory.path / "domain.yml").exists()


def test_unrelated_config_is_not_overwritten(directory):
    assert "config.yml already exists" in directory.get_init_error({"config.yml": "theme: dark\n"})


def test_command_prints_changes_and_next_steps(tmp_path):
    first, second = (run_cli("init", "my bots/café", cwd=tmp_path) for _ in range(2))
    assert (first.returncode, second.returncode) == (0, 0)
    bot = tmp_path / "my bots/café"
    assert all(f"Created {path.relative_to(bot)}: " in first.stdout for path in bot.rglob("*") if path.is_file())
    assert "cd 'my bots/café'\n  persona chat" in first.stdout
    assert "persona rasa " in first.stdout
    assert "Nothing was changed" in second.stdout
    rejected = run_cli("init", "domain.yml", cwd=bot)
    assert rejected.returncode == 1
    assert rejected.stderr.startswith("domain.yml is a file.")


def test_example_test_passes_with_any_persona(directory, monkeypatch):
    monkeypatch.delenv("PERSONA_DATABASE_URL", raising=False)
    directory.run_init({"data/personas/ada.yml": ADA})
    result = run_cli("test", cwd=directory.path)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "1 test case on this directory's bot" in result.stdout
