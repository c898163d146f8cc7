"""The response scale that a question requests: "from 1 to 7", "out of 10", "yes or no"."""

import math
from dataclasses import dataclass

from persona_engine.answer import NEUTRAL
from persona_engine.language.scales.anchors import compute_polarity, find_anchors, get_endpoint_labels
from persona_engine.language.scales.ranges import find_range, find_verbal_scale, remove_spans


@dataclass(frozen=True)
class Scale:
    """The integers from `low` to `high`. `high` means agreement, unless `reversed` is true."""

    low: int
    high: int
    reversed: bool = False
    words: tuple[str, ...] = ()  # a label for each point, starting at `low`, such as ("No", "Yes")
    # endpoint labels, such as ("bold", "timid"), whose polarity only the model can determine
    ends: tuple[str, str] | None = None

    def map_position(self, position: float) -> int:
        """Return the point for `position` in [1, 5], consistently with the five-point rating (halves round down)."""
        position = min(max(position, 1.0), 5.0)
        value = math.ceil(position - 0.5)
        step_count = self.high - self.low
        step = math.ceil((position - 1) / 4 * step_count - 0.5)
        # Only a neutral rating can map to the midpoint, and only if the scale has one.
        if value != NEUTRAL or step_count % 2:
            step = max(step, step_count // 2 + 1) if position >= NEUTRAL else min(step, (step_count - 1) // 2)
        return self.high - step if self.reversed else self.low + step

    def get_direction(self, scaled_value: int) -> int:
        """Return 1 if `scaled_value` means agreement, -1 if it means disagreement, and 0 at the midpoint."""
        offset = 2 * scaled_value - self.low - self.high
        return ((offset > 0) - (offset < 0)) * (-1 if self.reversed else 1)

    def format_value(self, scaled_value: int) -> str:
        if self.words:
            return self.words[scaled_value - self.low]
        if self.low < 0:
            return f"{scaled_value:{'+' if scaled_value else ''}} on your scale of {self.low} to {self.high:+}"
        # On a reversed scale, "1 out of 5" would be misread as a low rating.
        if self.reversed or self.low > 1:
            return f"{scaled_value} on your scale of {self.low} to {self.high}"
        return f"{scaled_value} out of {self.high}"


def find_scale(text: str) -> tuple[Scale | None, str]:
    """Return the scale and the remaining text, which is empty if `text` only specifies a scale."""
    normalized = " ".join(text.replace("−", "-").split())
    anchors = find_anchors(normalized)
    spans = [anchor.span for anchor in anchors]
    points = [anchor.point for anchor in anchors]
    if numeric_range := find_range(normalized, spans):
        low, high, span = numeric_range
        spans.append(span)
    elif len(set(points)) > 1 and any(anchor.sign for anchor in anchors):
        low, high = min(points), max(points)
    elif len(points) == 1 and anchors[0].sign and anchors[0].is_explicit and points[0] in (5, 7, 10, 100):
        low, high = 1, points[0]
    elif verbal_scale := find_verbal_scale(normalized):
        words, span = verbal_scale
        return Scale(0, len(words) - 1, words=words), remove_spans(normalized, [span])
    else:
        return None, text
    question = remove_spans(normalized, spans)
    polarity = compute_polarity(anchors, (low + high) / 2, question)
    return Scale(low, high, reversed=polarity < 0, ends=None if polarity else get_endpoint_labels(anchors)), question
