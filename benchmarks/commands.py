"""Benchmarks the `persona` command, including process start-up."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from timing import Row, measure_median_seconds, measure_seconds, take_items

_BASELINE_NAME = "Importing a transformers model"


def run_python(*arguments: object) -> str:
    return subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True, text=True).stdout


def run_persona(*arguments: object) -> None:
    run_python("-m", "persona_engine", *arguments)


def write_personas(path: Path, persona_count: int) -> Path:
    traits = "{{O: {0}, C: 30, E: 10, A: 25, N: 15}}"
    entries = (
        f"  - name: {path.stem} {number}\n    traits: {traits.format(number % 41)}\n" for number in range(persona_count)
    )
    path.write_text("personas:\n" + "".join(entries))
    return path


def benchmark_commands(questions: Iterator[str], temporary_directory: Path) -> Iterator[Row]:
    baseline_seconds = measure_median_seconds(
        lambda _: run_python("-c", "from transformers import BertModel"), range(3)
    )
    ask_seconds = measure_median_seconds(lambda text: run_persona("ask", "Mira", text), take_items(questions, 5))
    yield Row("`persona ask`", ask_seconds, _BASELINE_NAME, baseline_seconds, 2)
    ask_seconds = measure_median_seconds(
        lambda text: run_persona("ask", "Mira", f"Hello there. {text}"), take_items(questions, 3)
    )
    yield Row("`persona ask`, two sentences", ask_seconds, _BASELINE_NAME, baseline_seconds)
    yield Row(
        "`persona list`",
        measure_median_seconds(lambda _: run_persona("list"), range(5)),
        _BASELINE_NAME,
        baseline_seconds,
    )

    (import_small, list_small), (import_large, list_large) = (
        (
            measure_seconds(run_persona, "import", write_personas(temporary_directory / f"{name}.yml", persona_count)),
            measure_seconds(run_persona, "list"),
        )
        for name, persona_count in (("Few", 1000), ("Many", 10_000))
    )
    yield Row("`persona import`, 10,000 personas", import_large, "Ten times 1,000", 10 * import_small, 1)
    yield Row("`persona list`, 11,000 personas", list_large, "Eleven times 1,000", 11 * list_small, 1)
