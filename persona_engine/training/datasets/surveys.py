"""Real respondents' answers to personality items."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import mode

import numpy as np

from persona_engine.language.normalization import normalize_text
from persona_engine.persona import TRAIT_LETTERS
from persona_engine.training.datasets.splits import Row, read_table

OTHER_SURVEYS = ("hexaco240", "ambi181", "spi135", "ipip_neo300_large")


@dataclass(frozen=True)
class Survey:
    name: str
    texts: list[str]
    keys: np.ndarray  # items x traits: +1, -1, or 0 where the item does not count toward the trait
    answers: np.ndarray  # respondents x items, rescaled to 1..5; NaN is a missing answer

    @cached_property
    def normalized_texts(self) -> list[str]:
        return [normalize_text(text) for text in self.texts]

    def get_answers_and_scores(self, column: int, excluded: Container[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return the answers in `column`, and those respondents' z-scores from the other items not in `excluded`."""
        own_text = self.normalized_texts[column]
        is_counted = np.array([text not in excluded and text != own_text for text in self.normalized_texts])
        sums = self._centered_answers @ (self.keys * is_counted[:, None])
        has_answer = ~np.isnan(self.answers[:, column])
        return self.answers[has_answer, column], sums[has_answer] / sums.std(axis=0)

    @cached_property
    def _centered_answers(self) -> np.ndarray:
        return np.nan_to_num(self.answers - np.nanmean(self.answers, axis=0))


def fit_regression(answers: np.ndarray, z_scores: np.ndarray) -> np.ndarray:
    """Return an item's mean, then its slope on each trait."""
    return np.linalg.lstsq(np.column_stack([np.ones(len(answers)), z_scores]), answers, rcond=None)[0]


def parse_keys(row: Row) -> np.ndarray:
    keys = np.zeros(len(TRAIT_LETTERS))
    if row.get("trait") and row.get("key"):
        keys[TRAIT_LETTERS.index(row["trait"])] = int(row["key"])
    return keys


def read_survey(directory: Path, name: str) -> Survey:
    items = read_table(directory / f"responses_{name}_items.csv")
    respondents = read_table(directory / f"responses_{name}.csv")
    raw = np.array([[float(respondent[item["id"]] or "nan") for item in items] for respondent in respondents])
    # A survey has one scale, but an item's listed range may be only that of the answers that it received.
    lowest, highest = (mode(float(item[end]) for item in items) for end in ("min", "max"))
    raw[(raw < lowest) | (raw > highest)] = np.nan
    return Survey(
        name=name,
        texts=[item["text"] for item in items],
        keys=np.array([parse_keys(item) for item in items]),
        answers=1 + 4 * (raw - lowest) / (highest - lowest),
    )
