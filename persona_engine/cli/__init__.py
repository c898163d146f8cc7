"""The `persona` command."""

import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated, Any, override

import typer
from typer.core import TyperGroup

from persona_engine.errors import PersonaError

# Each has an `app = typer.Typer()`. All are loaded for `--help`, so they import heavy libraries inside their commands.
COMMAND_MODULES = [
    "chat",
    "serve",
    "rasa",
    "ask",
    "personas",
    "forget",
    "init",
    "test",
    "questionnaire",
    "simulate",
    "model",
]


class ErrorReportingGroup(TyperGroup):
    """Prints the message of a `PersonaError` from any command, without a traceback."""

    @override
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except PersonaError as error:
            typer.echo(str(error), err=True)
            raise typer.Exit(1) from None


app = typer.Typer(cls=ErrorReportingGroup, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for module in COMMAND_MODULES:
    app.add_typer(import_module(f"{__name__}.{module}").app)


def _show_version(is_requested: bool) -> None:
    if is_requested:
        from importlib.metadata import version

        typer.echo(f"persona-engine {version('persona-engine')}")
        raise typer.Exit


@app.callback()
def _declare_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Give a Rasa bot a Big Five personality that can be measured."""


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # a name can have characters that the terminal cannot encode
        sys.stdout.reconfigure(errors="backslashreplace")
    app(prog_name="persona")
