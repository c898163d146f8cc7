"""`persona train` and `persona evaluate`."""

from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Annotated

import typer

from persona_engine.errors import PersonaError
from persona_engine.paths import SHIPPED_MODEL

if TYPE_CHECKING:
    from rich.progress import Progress
    from rich.table import Table

app = typer.Typer()


class Sets(StrEnum):
    TEST = "test"
    DEV = "dev"


class System(StrEnum):
    EMULATOR = "emulator"
    MINIMAL = "minimal"
    BERT_LARGE = "bert-large"


MODEL_DIRECTORIES = {
    System.EMULATOR: Path("models/emulator"),
    System.MINIMAL: Path("models/baselines/minimal"),
    System.BERT_LARGE: Path("models/baselines/bert-large"),
}
DEFAULT_EPOCHS = {System.EMULATOR: 15, System.MINIMAL: 1000, System.BERT_LARGE: 80}
REPORT_DIRECTORY = Path("reports")

DataOption = Annotated[
    Path | None, typer.Option("--data", help="The directory of public data that docs/training.md describes.")
]
SystemOption = Annotated[System, typer.Option(help="Our model, or one of the paper's: see docs/baselines.md.")]


@app.command("train")
def train_system(
    data: DataOption = None,
    out: Annotated[
        Path | None,
        typer.Option(
            help="The directory to write the model to.", show_default="models/emulator, or models/baselines/SYSTEM"
        ),
    ] = None,
    epochs: Annotated[
        int | None,
        typer.Option(min=1, show_default=", ".join(f"{name} {count}" for name, count in DEFAULT_EPOCHS.items())),
    ] = None,
    seed: int = 0,
    tuning: Annotated[
        bool, typer.Option("--tuning", help="Leave the development items out, so as to measure them.")
    ] = False,
    system: SystemOption = System.EMULATOR,
) -> None:
    """Rebuild the model. A trained one is shipped, so this is only for changing it."""
    _require_train_extra("train", "torch", "transformers", "matplotlib")
    output_directory, epochs = out or MODEL_DIRECTORIES[system], epochs or DEFAULT_EPOCHS[system]
    if system is not System.EMULATOR:
        _warn_unused_options(system, data=data, tuning=tuning)
        _train_baseline(system, output_directory, epochs, seed)
        return
    if data is None:
        raise PersonaError(
            "Training needs real people's answers, which are not shipped. "
            "docs/training.md gives their sources and format; pass their directory with --data."
        )
    _create_directory(output_directory)
    from persona_engine.training.build import build_model
    from persona_engine.training.datasets.public import PublicData
    from persona_engine.training.fine_tune import Hyperparameters

    with _create_progress() as progress:
        settings = Hyperparameters(epochs=epochs, seed=seed)
        build_model(PublicData(data), output_directory, settings, tuning=tuning, progress=progress)
    typer.echo(f"Wrote the model to {output_directory}.")


@app.command("evaluate")
def evaluate_system(
    data: DataOption = None,
    sets: Annotated[Sets, typer.Option(help="Tune on dev; keep test for the final figures.")] = Sets.TEST,
    model: Annotated[
        Path | None,
        typer.Option(
            help="A directory that `persona train` wrote.", show_default="the shipped one, or models/baselines/SYSTEM"
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="The directory to write the report to.", show_default="reports, or reports/SYSTEM"),
    ] = None,
    system: SystemOption = System.EMULATOR,
) -> None:
    """Measure the model against its targets, and write a report with plots."""
    _require_train_extra("evaluate", "matplotlib", *(() if system is System.EMULATOR else ("torch", "transformers")))
    if system is System.MINIMAL:
        from persona_engine.training.baselines.minimal_results import MinimalResults

        _warn_unused_options(system, data=data, out=out)
        _print_table(MinimalResults.from_directory(model or MODEL_DIRECTORIES[system]).build_table())
        return

    from persona_engine.training.evaluation.metrics import build_metric_table
    from persona_engine.training.evaluation.report import FIGURES_FILE, REPORT_FILE

    if system is System.BERT_LARGE:
        from persona_engine.training.baselines.bert import BertBaseline

        _warn_unused_options(system, data=data)
        baseline = BertBaseline.from_directory(model or MODEL_DIRECTORIES[system])
        output_directory = _create_directory(out or REPORT_DIRECTORY / system)
        with _create_progress() as progress:
            report = baseline.evaluate_split(sets.value, progress)
    else:
        from persona_engine.engine import Engine
        from persona_engine.training.datasets.public import PublicData
        from persona_engine.training.evaluation.evaluate import evaluate_model

        output_directory = _create_directory(out or REPORT_DIRECTORY)
        engine = Engine.load(model)
        with _create_progress() as progress:
            report = evaluate_model(engine, PublicData(data) if data else None, sets.value, progress)
    _print_table(build_metric_table(report.title, report.metrics))
    for note in report.notes:
        typer.echo(note)
    report.write_files(output_directory)
    typer.echo(f"Wrote {output_directory / REPORT_FILE} and {output_directory / FIGURES_FILE}.")


def _train_baseline(system: System, output_directory: Path, epochs: int, seed: int) -> None:
    from persona_engine.model.calibration import Calibration

    steps = Calibration.from_directory(SHIPPED_MODEL).steps
    _create_directory(output_directory)
    if system is System.MINIMAL:
        from persona_engine.training.baselines.minimal import train_minimal
        from persona_engine.training.baselines.minimal_results import PLOT_FILE, RESULTS_FILE, MinimalResults

        with _create_progress() as progress:
            results = MinimalResults(epochs, train_minimal(steps, epochs=epochs, seed=seed, progress=progress))
        results.write_files(output_directory)
        _print_table(results.build_table())
        typer.echo(f"Wrote {output_directory / RESULTS_FILE} and {output_directory / PLOT_FILE}.")
    else:
        from persona_engine.training.baselines.bert import BERT_LARGE, BertBaseline

        with _create_progress() as progress:
            baseline = BertBaseline.train_layers(BERT_LARGE, steps, epochs=epochs, seed=seed, progress=progress)
        baseline.write_files(output_directory)
        accuracy = baseline.measure_originals().value
        typer.echo(f"Wrote the baseline to {output_directory}. It answers {accuracy:.2%} of the originals right.")


def _require_train_extra(command: str, *modules: str) -> None:
    from persona_engine.model.prepare import has_modules

    if not has_modules(*modules):
        raise PersonaError(
            f"persona {command} needs {', '.join(modules)}. Install this package with its `train` extra; "
            "in a clone, run: make install EXTRAS=train"
        )


def _warn_unused_options(system: System, **options: object) -> None:
    if given := [f"--{name}" for name, value in options.items() if value]:
        typer.echo(f"Ignoring {' and '.join(given)}, which --system {system} does not use.", err=True)


def _create_directory(directory: Path) -> Path:
    """Also check that `directory` is writable, before the slow work whose output would be lost."""
    try:
        directory.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=directory).close()
    except OSError as error:
        raise PersonaError(
            f"Cannot write to {directory}: {error.strerror}. Name another directory with --out."
        ) from error
    return directory


def _print_table(table: Table) -> None:
    from rich.console import Console

    Console().print(table)


def _create_progress() -> Progress:
    from rich.progress import Progress, TimeElapsedColumn

    return Progress(*Progress.get_default_columns(), TimeElapsedColumn(), refresh_per_second=1)
