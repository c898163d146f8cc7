"""Prints docs/commands.md, which is each command's `--help`."""

import os

# Typer reads this when it is imported. Plain help does not depend on the terminal.
os.environ["TYPER_USE_RICH"] = "0"

import typer
from typer.testing import CliRunner

from persona_engine.cli import app

if __name__ == "__main__":
    print("# Commands\n\n`make reference` generates this page from `--help`.")
    for name in typer.main.get_group(app).commands:
        result = CliRunner().invoke(
            app, [name, "--help"], prog_name="persona", terminal_width=110, catch_exceptions=False
        )
        print(f"\n## persona {name}\n\n```text\n{result.output.rstrip()}\n```")
