"""`persona ask`."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

app = typer.Typer()


@app.command("ask")
def ask_question(
    name: Annotated[str, typer.Argument(help="The persona who answers.")],
    question: Annotated[str, typer.Argument(help='Such as "Do you enjoy parties?".')],
    as_json: Annotated[bool, typer.Option("--json", help="Print every field of the answer.")] = False,
) -> None:
    """Ask a persona one question, with no server."""
    from persona_engine.engine import Engine
    from persona_engine.storage import open_store

    persona = open_store().get(name)
    answer = Engine.load().ask(persona, question)
    typer.echo(json.dumps(asdict(answer)) if as_json else answer.text)
