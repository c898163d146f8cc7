"""The `serve` command."""

from contextlib import suppress
from typing import Annotated

import typer

app = typer.Typer()


@app.command("serve")
def serve_bot(
    host: Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 is all of them.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, metavar="NUMBER")] = 5005,
    allow_origin: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="A site whose pages may use the bot. Repeat it for more.")
    ] = None,
) -> None:
    """Serve the bot over REST and Socket.IO, with the widget and a demo page at /chat."""
    from persona_engine.launcher.bot import run_server
    from persona_engine.launcher.ports import require_free_port
    from persona_engine.launcher.rasa_environment import require_posix
    from persona_engine.launcher.rasa_model import ensure_rasa_model, find_rasa_project
    from persona_engine.launcher.server_settings import ServerSettings
    from persona_engine.launcher.terminal import exit_on_signals

    require_posix("serve")
    exit_on_signals()
    settings = ServerSettings.from_options(host, port, allow_origin or [])
    require_free_port(host, port)
    project = find_rasa_project()
    model = ensure_rasa_model(project)
    typer.echo("Starting the bot.")
    with suppress(SystemExit):  # a termination signal is a normal exit for a server
        run_server(project, model, settings)
