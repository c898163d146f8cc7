"""The command that runs conversation tests."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from persona_engine.errors import PersonaError

if TYPE_CHECKING:
    from persona_engine.testing.runner import Result

app = typer.Typer()

EXIT_TEST_FAILED, EXIT_RUN_ERROR = 1, 2


@app.command("test")
def run_tests(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Files or directories. Default: tests/, e2e_tests/, ./*.yml."),
    ] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE.xml", help="Also write the results as JUnit XML.")] = None,
    check: Annotated[bool, typer.Option("--check", help="Only check the files, and list their cases.")] = False,
) -> None:
    """Run conversation tests through the real bot. Exits with 1 if any fails, and 2 if they could not run."""
    from persona_engine.launcher.terminal import exit_on_signals
    from persona_engine.testing.report import describe_failure, escape_unprintable, summarize_results, write_junit

    exit_on_signals()
    results: list[Result] = []
    report_path = None
    try:
        if junit and check:
            raise PersonaError("--check runs no test, so there is nothing for --junit to report. Leave one out.")
        if junit:  # written first, so that an interrupted run does not leave an earlier run's report
            write_junit(junit, [], "The run did not finish.")
            report_path = junit
        for result in _iterate_results(paths or [], check):
            results.append(result)
            if result.failure:
                typer.echo(f"\n{describe_failure(result)}")
        if report_path:
            write_junit(report_path, results)
    except PersonaError as error:
        typer.echo(escape_unprintable(str(error)), err=True)
        if report_path:
            with suppress(PersonaError):
                write_junit(report_path, results, str(error))
        raise typer.Exit(EXIT_RUN_ERROR) from None
    if not check:
        typer.echo(f"\n{summarize_results(results)}")
    if any(result.failure for result in results):
        raise typer.Exit(EXIT_TEST_FAILED)


def _iterate_results(paths: list[Path], check_only: bool) -> Iterator[Result]:
    from persona_engine.launcher.rasa_environment import require_posix
    from persona_engine.launcher.rasa_model import find_rasa_project
    from persona_engine.testing.bot import create_test_bot
    from persona_engine.testing.case_files import read_cases
    from persona_engine.testing.discovery import describe_skipped_files, find_tests
    from persona_engine.testing.report import escape_unprintable
    from persona_engine.testing.runner import run_cases
    from persona_engine.testing.vocabulary import Vocabulary

    found = find_tests(paths)
    for note in describe_skipped_files(found):
        typer.echo(escape_unprintable(note), err=True)
    require_posix("test")
    project = find_rasa_project()
    cases = read_cases(found.tests, Vocabulary.from_project(project))
    if check_only:
        typer.echo(escape_unprintable("\n".join(f"{case.file}:{case.line}: {case.name}" for case in cases)))
        return
    bot_description = "this directory's bot" if project == Path.cwd().resolve() else "the ready-made bot"
    typer.echo(f"Running {len(cases):,} test {'case' if len(cases) == 1 else 'cases'} on {bot_description}.")
    with create_test_bot() as bot:
        yield from run_cases(bot, cases)
