"""`persona simulate`."""

import signal
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from persona_engine.errors import PersonaError

app = typer.Typer()

_MAX_REPORTED_COLUMNS = 10


@app.command("simulate")
def simulate_sample(
    questionnaire: Annotated[str, typer.Argument(help="ipip50, or a text, CSV, TSV or xlsx file of items.")],
    people: Annotated[int, typer.Option(metavar="N", help="How many respondents to draw.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .csv or .tsv file. A codebook is written beside it.")],
    seed: Annotated[int | None, typer.Option(metavar="S", help="The same seed gives the same file.")] = None,
    points: Annotated[int, typer.Option(metavar="N", help="The points of the answer scale, 2 to 11.")] = 5,
    name: Annotated[
        str | None,
        typer.Option("--persona", "--around", metavar="NAME", help="Draw around this persona, not from the norms."),
    ] = None,
    spread: Annotated[
        float | None,
        typer.Option(metavar="X", show_default="0.5", help="Around a persona: the SDs, as a share of real people's."),
    ] = None,
) -> None:
    """Write a simulated population's answers to a questionnaire, to pilot a study."""
    from rich.console import Console
    from rich.progress import Progress

    from persona_engine.engine import Engine
    from persona_engine.questionnaires import simulation
    from persona_engine.questionnaires.questionnaire import Questionnaire

    around = None
    if name is not None:
        from persona_engine.storage import open_store

        with closing(open_store()) as store:
            around = store.get(name)
    # Validate all arguments before the model loads, so that invalid input fails quickly.
    simulation.check_parameters(people, seed, points, around, spread)
    simulation.get_separator(out)
    items = Questionnaire.from_source(questionnaire)
    if Path(questionnaire).resolve() in (out.resolve(), simulation.get_codebook_path(out).resolve()):
        raise PersonaError(f"Writing {out} and its codebook would replace the questionnaire. Choose another --out.")

    sample = simulation.simulate(Engine.load(), items, people, seed=seed, points=points, around=around, spread=spread)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the temporary file is removed
    with Progress(console=Console(stderr=True)) as progress:
        codebook_file = sample.write(out, partial(progress.advance, progress.add_task("Simulating", total=people)))
    typer.echo(
        f"Wrote {people:,} simulated respondent{'' if people == 1 else 's'} to {out}, with --seed {sample.seed}."
    )
    typer.echo(f"Answers are raw. {codebook_file} marks the reverse-keyed items.")
    _print_warning(
        "The model doubts that these are about personality",
        [entry.column for entry in sample.codebook if entry.doubtful],
    )
    _print_warning(
        "The model reads these against their keys, and the answers follow the model",
        [entry.column for entry in sample.codebook if entry.against_key],
    )


def _print_warning(message: str, columns: Sequence[str]) -> None:
    if columns:
        suffix = f" and {len(columns) - _MAX_REPORTED_COLUMNS:,} more" if len(columns) > _MAX_REPORTED_COLUMNS else ""
        typer.echo(f"{message}: {', '.join(columns[:_MAX_REPORTED_COLUMNS])}{suffix}.", err=True)
