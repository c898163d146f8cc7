"""A measured metric, its table, and the random personas that metrics are averaged over."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rich import box
from rich.table import Table
from rich.text import Text

from persona_engine.persona import MAX_SCORE, TRAITS

HEADINGS = ("Figure", "Value", "n", "Target", "Result")

_PERSONA_COUNT = 2000
_RESULT_STYLES = {"met": "green", "missed": "bold red", "": ""}


@dataclass(frozen=True)
class Metric:
    name: str
    value: float
    count: int  # the number of sentences, items or words that it is computed from
    target: float | None = None
    lower_is_better: bool = False
    is_share: bool = True

    @classmethod
    def from_outcomes(
        cls, name: str, outcomes: Sequence[bool], *, minimum: float | None = None, maximum: float | None = None
    ) -> Metric:
        """The share of `outcomes` that are true, with at most one of the two bounds as its target."""
        target = minimum if maximum is None else maximum
        return cls(name, float(np.mean(outcomes)), len(outcomes), target, lower_is_better=maximum is not None)

    def is_within_bound(self, bound: float) -> bool:
        return self.value <= bound if self.lower_is_better else self.value >= bound

    def format_value(self, value: float) -> str:
        return f"{value:.2%}" if self.is_share else f"{value:.3f}"

    def format_cells(self) -> tuple[str, ...]:
        """Return one cell for each of `HEADINGS`."""
        measured = (self.name, self.format_value(self.value), f"{self.count:,}")
        if self.target is None:
            return (*measured, "", "")
        target = f"{'<=' if self.lower_is_better else '>='} {self.format_value(self.target)}"
        return (*measured, target, "met" if self.is_within_bound(self.target) else "missed")


def build_metric_table(title: str, metrics: Sequence[Metric]) -> Table:
    table = Table(HEADINGS[0], title=Text(title, "bold"), box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in HEADINGS[1:]:
        table.add_column(heading, justify="right", no_wrap=True)
    for metric in metrics:
        *cells, result = metric.format_cells()
        table.add_row(*map(Text, cells), Text(result, _RESULT_STYLES[result]))
    return table


def draw_random_scores() -> np.ndarray:
    """Return personas x traits, drawn uniformly with a fixed seed."""
    return np.random.default_rng(0).integers(0, MAX_SCORE + 1, size=(_PERSONA_COUNT, len(TRAITS)))
