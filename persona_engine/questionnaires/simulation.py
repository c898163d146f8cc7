"""Simulates a sample of respondents' answers to a questionnaire."""

import secrets
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from numbers import Integral, Real
from pathlib import Path

import numpy as np

from persona_engine.atomic import write_atomically
from persona_engine.engine import Engine
from persona_engine.errors import PersonaError
from persona_engine.persona import Persona
from persona_engine.population.residual_model import build_residual_model
from persona_engine.population.respondents import RespondentSampler
from persona_engine.population.statistics import PopulationStatistics
from persona_engine.questionnaires.questionnaire import Questionnaire
from persona_engine.questionnaires.sample_table import (
    LEADING_COLUMNS,
    CodebookEntry,
    build_codebook,
    format_rows,
    write_codebook,
)
from persona_engine.scale_points import DEFAULT_POINTS, check_points

MAX_PEOPLE = 100_000_000
MAX_SPREAD = 2
DEFAULT_SPREAD = 0.5
_SEPARATORS = {".csv": ",", ".tsv": "\t"}


@dataclass(frozen=True, eq=False)
class Sample:
    """A simulated sample. Its rows are generated on demand, deterministically from `seed`."""

    people: int
    seed: int
    codebook: list[CodebookEntry] = field(repr=False)
    _sampler: RespondentSampler = field(repr=False)

    @property
    def columns(self) -> list[str]:
        return [*LEADING_COLUMNS, *(item.column for item in self.codebook)]

    def to_array(self) -> np.ndarray:
        """Return the entire sample as an array of respondents x `columns`."""
        return np.vstack([np.hstack(blocks) for blocks in self._generate_blocks()])

    def write(self, path: Path | str, on_rows: Callable[[int], object] = lambda row_count: None) -> Path:
        """Stream the rows to `path` as CSV or TSV, write the codebook next to it, and return the codebook's path."""
        path = Path(path)
        separator, codebook_file = get_separator(path), get_codebook_path(path)
        # Neither file is replaced until both are written.
        with write_atomically(path) as temporary_path, write_atomically(codebook_file) as temporary_codebook_path:
            try:
                write_codebook(self.codebook, temporary_codebook_path, separator)
                self._write_rows(temporary_path, separator, on_rows)
            except OSError as error:
                raise PersonaError(
                    f"Cannot write {path}: {error.strerror}. No file was changed. "
                    "Free some space, choose another directory, or simulate fewer people."
                ) from error
        return codebook_file

    def _write_rows(self, path: Path, separator: str, on_rows: Callable[[int], object]) -> None:
        with path.open("wb") as file:
            file.write(f"{separator.join(self.columns)}\n".encode())
            for blocks in self._generate_blocks():
                file.write(format_rows(blocks, separator))
                on_rows(len(blocks[0]))

    def _generate_blocks(self) -> Iterator[tuple[np.ndarray, ...]]:
        row_count = 0
        for scores, answers in self._sampler.draw_blocks(self.people, self.seed):
            yield row_count + np.arange(1, len(scores) + 1)[:, None], scores, answers
            row_count += len(scores)


def simulate(
    engine: Engine,
    questionnaire: Questionnaire | Path | str | Iterable[str],
    people: int,
    *,
    seed: int | None = None,
    points: int = DEFAULT_POINTS,
    around: Persona | None = None,
    spread: float | None = None,
) -> Sample:
    """Sample `people` respondents from the population norms.

    With `around`, sample their scores around that persona's, with `spread` times the population's SDs.
    """
    check_parameters(people, seed, points, around, spread)
    questionnaire = Questionnaire.from_source(questionnaire)
    predictions, statistics = (
        questionnaire.predict_items(engine),
        PopulationStatistics.from_directory(engine.model_directory),
    )
    sampler = RespondentSampler(
        statistics.norms,
        statistics.styles,
        build_residual_model(predictions, engine.predictor, statistics),
        is_statement=np.array([item.poles is None for item in questionnaire.items]),
        points=points,
        around=around,
        spread=DEFAULT_SPREAD if spread is None else spread,
    )
    seed = secrets.randbelow(10**9) if seed is None else seed
    return Sample(people, seed, build_codebook(questionnaire, predictions, points), sampler)


def check_parameters(people: int, seed: int | None, points: int, around: Persona | None, spread: float | None) -> None:
    if not isinstance(people, Integral) or not 1 <= people <= MAX_PEOPLE:
        raise PersonaError(f"Cannot simulate {people!r} people. Give an integer from 1 to {MAX_PEOPLE:,}.")
    if seed is not None and (not isinstance(seed, Integral) or seed < 0):
        raise PersonaError(f"The seed is {seed!r}. Give a non-negative integer.")
    check_points(points)
    if around is not None and not isinstance(around, Persona):
        raise PersonaError(f"{around!r} is not a Persona. To get one by name: open_store().get(NAME)")
    if spread is not None and around is None:
        raise PersonaError("A spread requires a persona. Name one, or omit the spread.")
    if spread is not None and (not isinstance(spread, Real) or not 0 <= spread <= MAX_SPREAD):
        raise PersonaError(f"The spread is {spread!r}. Give 0 to {MAX_SPREAD}, where 1 is the population's SD.")


def get_separator(path: Path) -> str:
    if path.suffix.lower() not in _SEPARATORS:
        raise PersonaError(f"Cannot write a sample to {path}. Give a file name that ends in .csv or .tsv.")
    return _SEPARATORS[path.suffix.lower()]


def get_codebook_path(path: Path) -> Path:
    return path.with_suffix(f".codebook{path.suffix}")
