import numpy as np
import pytest

from persona_engine.population.statistics import PopulationStatistics
from persona_engine.training.evaluation.population import measure_population
from persona_engine.training.population import fit_population, split_respondents


def test_shipped_statistics_match_public_data(public, tmp_path):
    fit_population(public, tmp_path)
    assert (tmp_path / "population.json").is_file()
    fitted, shipped = PopulationStatistics.from_directory(tmp_path), PopulationStatistics.from_directory()
    assert (fitted.norms.score_counts == shipped.norms.score_counts).all()
    assert np.allclose(fitted.ipip50.residuals, shipped.ipip50.residuals, atol=0.005)


def test_held_out_respondents_are_not_in_the_statistics(public):
    fitted_on, held_out = split_respondents(public)
    assert PopulationStatistics.from_directory().norms.score_counts[0].sum() == len(fitted_on)
    assert len(held_out) == pytest.approx(len(fitted_on) / 4, rel=0.05)


def test_simulated_ipip50_matches_held_out_respondents(engine, public):
    targeted = [metric for metric in measure_population(engine, public, "test") if metric.target]
    assert len(targeted) == 3
    assert [metric for metric in targeted if not metric.is_within_bound(metric.target)] == []


def test_model_without_statistics_uses_shipped_ones(tmp_path):
    assert vars(PopulationStatistics.from_directory(tmp_path).styles) == vars(
        PopulationStatistics.from_directory().styles
    )
