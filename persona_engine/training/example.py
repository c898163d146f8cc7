"""A training sentence with its labels, and the training set that fine-tuning reads."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from persona_engine.ipip50 import Ipip50Item
from persona_engine.language.sentence_form import SentenceForm

RATING = frozenset({"rating"})


@dataclass(frozen=True, eq=False)
class Example:
    """A label that is None is unknown, and contributes no loss."""

    text: str
    rate: float  # the expected number of times that it is sampled in an epoch
    labels: frozenset[str] | None = RATING  # the acceptable MESSAGE_LABELS
    topic: str | None = None
    facet: str | None = None
    keys: np.ndarray | None = None  # for each trait, its signed share of the votes
    regression: np.ndarray | None = None  # the mean answer, then the slope on each trait
    is_rewording: bool | None = None
    wording: tuple[Ipip50Item, int] | None = None  # the IPIP-50 item that it rewords, and the polarity
    group: str | None = None  # names the proposition that it is compared on, for the sentence-pair head
    relation: int = 1  # to that proposition: 1 for the same, -1 for the opposite, 0 for unrelated

    def negate_labels(self, text: str, rate: float) -> Self:
        """Return the example for `text`, which states the opposite of this one."""
        return replace(
            self,
            text=text,
            rate=rate,
            keys=None if self.keys is None else -self.keys,
            regression=None if self.regression is None else reverse_regression(self.regression),
            wording=None if self.wording is None else (self.wording[0], -self.wording[1]),
            relation=-self.relation,
        )


class Variant(NamedTuple):
    """One encoder input that an example's text can lead to."""

    text: str
    form: SentenceForm
    probability: float


@dataclass(frozen=True)
class TrainingSet:
    """Each field has one entry an example."""

    examples: list[Example]
    variants: list[list[Variant]]  # the first is the example without typos, as the engine parses it
    teacher_embeddings: np.ndarray


def reverse_regression(regression: np.ndarray) -> np.ndarray:
    return np.array([6 - regression[0], *-regression[1:]])
