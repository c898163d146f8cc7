"""The `rasa` command."""

from typing import Annotated

import typer

app = typer.Typer()


@app.command("rasa", context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
def run_rasa(
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[ARGS]...", help="Rasa's command and options. -h lists them.")
    ] = None,
) -> None:
    """Run Rasa's own command line in its environment, with telemetry off and on loopback."""
    from persona_engine.launcher.rasa_command import exec_rasa_command
    from persona_engine.launcher.rasa_environment import require_posix

    require_posix("rasa")
    exec_rasa_command(arguments or ["--help"])
