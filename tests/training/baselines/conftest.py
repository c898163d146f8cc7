import pytest

from persona_engine.model.calibration import Calibration
from persona_engine.paths import SHIPPED_MODEL


@pytest.fixture(scope="session")
def calibration():
    return Calibration.from_directory(SHIPPED_MODEL)
