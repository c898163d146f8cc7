import numpy as np
import pytest

from persona_engine.model.kernel_ridge import KernelRidgeCorrector

EMBEDDINGS = np.eye(4)
PREDICTED, OBSERVED = np.full((4, 6), 4.0), np.arange(24).reshape(4, 6) / 5


def test_correction_reduces_error_and_survives_saving(tmp_path):
    fitted = KernelRidgeCorrector.fit_residuals(EMBEDDINGS, PREDICTED, OBSERVED)
    fitted.write_file(tmp_path / "file")
    before, after = (
        each.correct_regressions(each.compute_directions(EMBEDDINGS), PREDICTED)
        for each in (fitted, KernelRidgeCorrector.from_file(tmp_path / "file"))
    )
    assert after == pytest.approx(before, abs=0.01)
    assert np.abs(after - OBSERVED).mean() < np.abs(PREDICTED - OBSERVED).mean() / 2
