import pytest

from persona_engine import PersonaError
from persona_engine.persona import TRAITS
from persona_engine.population.norms import percentile


@pytest.mark.parametrize("trait", TRAITS)
def test_percentiles_increase_from_1_to_99(trait):
    percentiles = [percentile(trait, score) for score in range(41)]
    assert percentiles == sorted(percentiles)
    assert percentiles[0] == 1 and 98 <= percentiles[-1] <= 99


def test_percentile_depends_on_trait():
    assert percentile("extraversion", 20) == pytest.approx(50, abs=2)
    assert percentile("openness", 20) < 10


@pytest.mark.parametrize(("trait", "score"), [("charm", 20), ("openness", 41), ("openness", -1), ("openness", 2.5)])
def test_percentile_rejects_invalid_trait_or_score(trait, score):
    with pytest.raises(PersonaError, match="no percentile"):
        percentile(trait, score)
