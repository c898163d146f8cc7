"""A test case, and the comparison of each step with the bot's turn."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from persona_engine.persona import Persona
from persona_engine.testing.expectations import Expectation
from persona_engine.testing.turn import Turn


@dataclass(frozen=True)
class Mismatch:
    line: int
    expected: str
    actual: list[str]


@dataclass(kw_only=True)
class Step:
    """A user message, and the expectations about the events that follow it."""

    line: int
    text: str | None  # None for the start of the session, which comes before any message
    metadata: dict[str, Any] = field(default_factory=dict)
    ordered: bool = False
    # One list per assertion. The slots that one assertion names may be set in any order.
    assertions: list[list[Expectation]] = field(default_factory=list)

    def find_mismatches(self, turn: Turn) -> list[Mismatch]:
        if turn.errors:
            return [Mismatch(self.line, "no action to fail", turn.errors)]
        mismatches = []
        counts: Counter[str] = Counter()  # an expectation written twice needs two matching events
        last_index = -1
        for assertion in self.assertions:
            previous_index = last_index
            for expectation in assertion:
                expected, indices = str(expectation), expectation.find_matches(turn)
                counts[expected] += 1
                if expectation.negated:
                    if not indices:
                        continue
                elif len(indices) < counts[expected]:
                    expected += f", {counts[expected]} times" if counts[expected] > 1 else ""
                elif eligible := [index for index in indices if index > previous_index or not self.ordered]:
                    last_index = max(last_index, eligible[0])
                    continue
                else:
                    expected += ", after the assertions above it"
                mismatches.append(Mismatch(expectation.line, expected, expectation.describe_actual(turn)))
        return mismatches


@dataclass(frozen=True)
class Case:
    file: Path
    line: int
    name: str
    personas: list[Persona]  # from the file's `personas:` section
    slots: dict[str, Any]  # from its fixtures
    opening: Step  # the expectations about the session start
    steps: list[Step]
