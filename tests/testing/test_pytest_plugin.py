"""The plugin's registration. tests/e2e covers its fixture with a running bot."""

import subprocess
import sys

TEST = """
import sys

def test_imports(request):
    assert request.config.pluginmanager.has_plugin("persona_bot")
    assert not {"numpy", "sqlalchemy", "yaml", "rasa", "rasa_sdk", "persona_engine.testing.bot"} & set(sys.modules)
"""


def test_plugin_is_registered_and_imports_lazily(tmp_path):
    (tmp_path / "test_other.py").write_text(TEST)
    command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "-p", "persona_bot"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "1 passed" in run.stdout, run.stdout + run.stderr
