"""Determines the scale of an answer file, from an explicit specification or from unambiguous answers."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from persona_engine.errors import PersonaError
from persona_engine.language.surveys.labels import get_grade, get_label_family, normalize_label, rank_labels
from persona_engine.scale_points import DEFAULT_POINTS, MAX_POINTS, check_points

RANGE_PATTERN = re.compile(r"([+-]?\d{1,3}) ?(?:-|–|\.\.|to) ?([+-]?\d{1,3})")
LABEL_LIST_HINT = 'list the labels from lowest to highest, as in --scale "Never,Sometimes,Always"'

_INTEGER = r"([+-]?\d{1,9})(?:[.,]0+)?"
_NUMBER_FIRST = re.compile(rf"\(?{_INTEGER}(?:[ .):=–—(-]+([^\W\d]\D*))?")
_NUMBER_LAST = re.compile(rf"([^\W\d]\D*?) ?[(\[=:] ?{_INTEGER}[)\]]?")


class AnswerCell(NamedTuple):
    """A parsed answer: a number, a label, or both, as in "4 - Agree"."""

    number: int | None
    label: str

    @classmethod
    def from_text(cls, text: str) -> Self:
        text = text[:200].replace("−", "-").removeprefix("'")
        if match := _NUMBER_FIRST.fullmatch(text):
            return cls(int(match[1]), normalize_label(match[2] or ""))
        if match := _NUMBER_LAST.fullmatch(text):
            return cls(int(match[2]), normalize_label(match[1]))
        return cls(None, normalize_label(text))

    @property
    def kind(self) -> str | None:
        """Either "number" or the label's family, or None if the cell cannot be an answer."""
        if self.number is None:
            return get_label_family(self.label)
        return "number" if abs(self.number) <= MAX_POINTS else None


@dataclass(frozen=True)
class AnswerScale:
    low: int  # the number for the lowest agreement, which can exceed `high`
    high: int
    ranks: dict[str, int] = field(default_factory=dict)  # label -> 1-based rank

    @classmethod
    def from_text(cls, text: str) -> AnswerScale:
        if match := RANGE_PATTERN.fullmatch(text.strip()):
            scale = cls(int(match[1]), int(match[2]))
        else:
            labels = [normalize_label(label) for label in text.split(",")]
            if len(labels) < 2 or not all(labels) or len(set(labels)) < len(labels):
                raise PersonaError(f"{text[:60]!r} is not a scale. Give its range, as in 1-7, or {LABEL_LIST_HINT}.")
            scale = cls(1, len(labels), {label: rank for rank, label in enumerate(labels, start=1)})
        check_points(scale.points)
        return scale

    @classmethod
    def from_cells(
        cls, cells: Collection[AnswerCell], explicit_scale: AnswerScale | None, is_ipip50: bool
    ) -> AnswerScale:
        if explicit_scale and explicit_scale.ranks:
            return explicit_scale
        if any(cell.number is not None for cell in cells):
            return _infer_numeric_scale(
                [(cell.number, cell.label) for cell in cells if cell.number is not None],
                explicit_scale,
                is_ipip50,
            )
        labels = {cell.label for cell in cells}
        ranking = rank_labels(
            labels, explicit_scale.points if explicit_scale else None, DEFAULT_POINTS if is_ipip50 else None
        )
        if not ranking:
            remedy = LABEL_LIST_HINT if explicit_scale else f"give its points, as in --scale 1-5, or {LABEL_LIST_HINT}"
            raise PersonaError(f"The labels ({', '.join(sorted(labels)[:11])}) do not identify the scale: {remedy}.")
        return cls(1, ranking[1], ranking[0])

    @property
    def points(self) -> int:
        return abs(self.high - self.low) + 1

    def get_rank(self, cell: AnswerCell) -> int | None:
        """Return the 1-based rank of `cell`, or None if it is not on this scale."""
        if self.ranks:
            return self.ranks.get(cell.label or str(cell.number))
        if cell.number is None or not min(self.low, self.high) <= cell.number <= max(self.low, self.high):
            return None
        return abs(cell.number - self.low) + 1

    def __str__(self) -> str:
        if self.ranks:
            return f"{self.points} labelled points"
        return f"{self.low} (least) to {self.high} (most)"


def _infer_numeric_scale(
    cells: list[tuple[int, str]], explicit_scale: AnswerScale | None, is_ipip50: bool
) -> AnswerScale:
    numbers = {number for number, _ in cells}
    number_by_strength = {grade.strength: number for number, label in cells if (grade := get_grade(label))}
    doubled_midpoints = [
        number_by_strength[strength] + number_by_strength[-strength]
        for strength in number_by_strength
        if -strength in number_by_strength
    ]
    endpoints = [number_by_strength[strength] for strength in number_by_strength if abs(strength) == 3]
    if explicit_scale:
        low, high = explicit_scale.low, explicit_scale.high
    elif doubled_midpoints and endpoints:
        low, high = endpoints[0], doubled_midpoints[0] - endpoints[0]
    elif is_ipip50 and max(numbers) == DEFAULT_POINTS and min(numbers) >= 1:
        low, high = 1, DEFAULT_POINTS
    elif len(numbers) == len({label for _, label in cells}) and (ranking := _infer_scale_from_labels(cells)):
        return ranking
    else:
        raise PersonaError(
            f"The answers range from {min(numbers)} to {max(numbers)}, which fits several scales. "
            "Specify the scale, lowest agreement first, as in --scale 1-5, --scale 0-4 or --scale 1-7."
        )
    # The labels determine which endpoint means agreement.
    if sum(strength * (2 * number - low - high) for strength, number in number_by_strength.items()) * (high - low) < 0:
        low, high = high, low
    scale = AnswerScale(low, high)
    check_points(scale.points)
    return scale


def _infer_scale_from_labels(cells: list[tuple[int, str]]) -> AnswerScale | None:
    """Return the scale that the labels identify, if the numbers are a constant offset from their ranks."""
    if ranking := rank_labels({label for _, label in cells}, None, None):
        ranks, points = ranking
        if any(len({number + sign * ranks[label] for number, label in cells}) == 1 for sign in (1, -1)):
            return AnswerScale(1, points, ranks)
    return None
