"""Shared by all benchmarks: a question generator, timers and the result row."""

import itertools
import random
import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

_SENTENCE_PARTS = (
    (
        *("Do you enjoy", "Do you avoid", "Are you good at", "Do you get tired of", "Do you daydream about"),
        *("I love", "I dread", "I put off", "I look forward to", "How much do you like"),
    ),
    (
        *("cooking", "arguing", "dancing", "planning trips", "playing cards", "fixing things", "singing", "shopping"),
        *("gardening", "reading", "making speeches", "cleaning", "travelling", "joking", "painting", "competing"),
        *("studying", "camping", "haggling", "volunteering", "writing letters", "swimming", "debating", "baking"),
        *("solving puzzles", "telling stories", "hiking", "gossiping", "working", "eating out", "fishing", "drawing"),
    ),
    (
        *("", "alone", "outdoors", "online", "with strangers", "with your family", "with colleagues"),
        *("with old friends", "for other people", "with children"),
    ),
    (
        *("", "at night", "on holiday", "after a long day", "at weekends", "when it rains", "in winter"),
        *("before work", "early", "on Sundays"),
    ),
)


def generate_questions() -> Iterator[str]:
    """Return 32,000 distinct questions of 3 to 14 words, so that every one is a cache miss."""
    sentences = [" ".join(filter(None, words)) for words in itertools.product(*_SENTENCE_PARTS)]
    random.Random(0).shuffle(sentences)
    return (f"{text.replace('your', 'my')}." if text.startswith("I ") else f"{text}?" for text in sentences)


def take_items(items: Iterator[str], count: int) -> list[str]:
    return list(itertools.islice(items, count))


def measure_seconds(function: Callable[..., object], *arguments: Any) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def measure_median_seconds(function: Callable[[Any], object], inputs: Iterable[object]) -> float:
    return statistics.median(measure_seconds(function, value) for value in inputs)


@dataclass(frozen=True)
class Row:
    """Lower is better for both values. `target` is the minimum acceptable `baseline_value / value`."""

    name: str
    value: float
    baseline_name: str
    baseline_value: float
    target: float | None = None
    unit: str = "ms"

    HEADER = "| Measure | Ours | Baseline | Its figure | Ratio | Target |\n|---|---|---|---|---|---|"

    def __str__(self) -> str:
        ratio = self.baseline_value / self.value
        target = "" if self.target is None else f"{self.target:.2g}{'' if ratio >= self.target else ', missed'}"
        value, baseline_value = map(self._format_value, (self.value, self.baseline_value))
        cells = [self.name, value, self.baseline_name, baseline_value, f"{ratio:,.2f}", target]
        return f"| {' | '.join(cells)} |"

    def _format_value(self, value: float) -> str:
        if self.unit == "MB":
            return f"{value / 1e6:,.0f} MB"
        return f"{value * 1000:.1f} ms" if value < 1 else f"{value:.2f} s"
