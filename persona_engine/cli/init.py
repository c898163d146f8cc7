"""The command that creates a bot project, or adds the persona to one."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()

_NEXT_STEPS = """\
  persona chat    # talk to it; the first start trains Rasa's model
  persona test    # run the conversation tests in tests/e2e/
  persona serve   # put it on the web
Edit the personas in data/personas/. For Rasa's own commands, use `persona rasa`, such as: persona rasa data validate"""


@app.command("init")
def initialize_bot(
    directory: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="A Rasa bot's directory, or one for a new bot.")
    ] = Path(),
) -> None:
    """Write a new bot project, or add the persona to an existing Rasa bot."""
    from persona_engine.scaffold import initialize_project

    changes = initialize_project(directory)
    if not changes.files:
        typer.echo(f"The bot in {directory.resolve()} has the persona already. Nothing was changed.")
    else:
        typer.echo(f"In {directory.resolve()}:")
    for change in changes.files:
        verb = "Created" if change.before is None else "Added to"
        typer.echo(f"  {verb} {change.path.relative_to(directory)}: {change.summary}")
    for note in changes.notes:
        typer.echo(f"\n{note}")
    if changes.files:
        cd_command = "" if directory.resolve() == Path.cwd() else f"  cd {shlex.quote(str(directory))}\n"
        typer.echo(f"\nNext:\n{cd_command}{_NEXT_STEPS}")
