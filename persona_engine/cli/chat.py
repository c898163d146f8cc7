"""The `chat` and `setup` commands."""

import os
import sys
from contextlib import closing
from typing import Annotated

import typer

from persona_engine.errors import PersonaError

app = typer.Typer()


@app.command("chat")
def start_chat(
    persona: Annotated[str | None, typer.Option(metavar="NAME", help="Who answers first, if not the default.")] = None,
) -> None:
    """Talk to a persona in the Rasa shell."""
    from persona_engine.launcher.bot import run_shell
    from persona_engine.launcher.rasa_environment import require_posix
    from persona_engine.launcher.rasa_model import ensure_rasa_model, find_rasa_project
    from persona_engine.launcher.terminal import exit_on_signals, preserve_terminal_settings
    from persona_engine.model.prepare import prepare_model
    from persona_engine.storage import open_store

    require_posix("chat")
    exit_on_signals()
    with closing(open_store()) as store:
        name = (store.get(persona) if persona else store.default()).name
    if not sys.stdin.isatty():
        raise PersonaError('The chat needs a terminal. In a script, use: persona ask NAME "QUESTION"')
    prepare_model()
    project = find_rasa_project()
    model = ensure_rasa_model(project)
    typer.echo(f'Starting the bot. You will be talking to {name}: try "Do you enjoy parties?" or "help".')
    with preserve_terminal_settings():
        run_shell(project, model, persona)


@app.command("setup")
def run_setup() -> None:
    """Fetch the encoder, install Rasa and build Rasa's model, so that later commands need no network."""
    from persona_engine.launcher.rasa_model import ensure_rasa_model, find_rasa_project
    from persona_engine.launcher.terminal import exit_on_signals
    from persona_engine.model.prepare import prepare_model

    exit_on_signals()
    prepare_model()
    if os.name == "posix":
        ensure_rasa_model(find_rasa_project())
        typer.echo("Ready.")
    else:
        typer.echo("Ready, except for the commands that run Rasa, which need Linux, macOS or WSL.")
