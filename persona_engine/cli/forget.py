"""The `forget` command."""

from typing import Annotated

import typer

from persona_engine.errors import PersonaError

app = typer.Typer()


@app.command("forget")
def forget_conversations(
    sender: Annotated[str | None, typer.Argument(metavar="[SENDER]", help="The conversation's sender id.")] = None,
    older_than: Annotated[
        float | None,
        typer.Option(metavar="DAYS", help="Instead, every conversation with no turn for this long. 0 deletes all."),
    ] = None,
) -> None:
    """Delete stored conversations permanently. The server may be running."""
    from persona_engine.storage.conversations import delete_conversation, delete_inactive_conversations

    if sender is not None and older_than is None:
        delete_conversation(sender)
        count = 1
    elif sender is None and older_than is not None:
        count = delete_inactive_conversations(older_than)
    else:
        raise PersonaError("Name either a sender or an age: persona forget SENDER, or persona forget --older-than DAYS")
    typer.echo(f"Forgot {count:,} conversation{'' if count == 1 else 's'}.")
