"""Percentiles of trait scores. Imports neither numpy nor the model, so that `persona show` starts quickly."""

import json
from functools import cache

from persona_engine.errors import PersonaError
from persona_engine.paths import SHIPPED_MODEL
from persona_engine.persona import MAX_SCORE, TRAITS

POPULATION_FILE = "population.json"


def percentile(trait: str, score: int) -> int:
    """Return the percentage of the population below `score` on `trait`, clamped to 1..99. Ties count as half."""
    if trait not in TRAITS or score not in range(MAX_SCORE + 1):
        raise PersonaError(f"{trait} {score} has no percentile. Give one of {', '.join(TRAITS)}, and 0 to {MAX_SCORE}.")
    counts, score = _load_score_counts()[TRAITS.index(trait)], int(score)
    return min(max(round(100 * (sum(counts[:score]) + counts[score] / 2) / sum(counts)), 1), 99)


@cache
def _load_score_counts() -> list[list[int]]:
    # The norms are independent of the model, so the shipped file is always used.
    return json.loads((SHIPPED_MODEL / POPULATION_FILE).read_bytes())["score_counts"]
