import subprocess
import sys

import numpy as np

from persona_engine.emulator import answer_items
from persona_engine.ipip50 import IPIP50
from persona_engine.training.baselines.reference_answers import compute_ipip50_answers
from persona_engine.training.evaluation.metrics import draw_random_scores


def test_reference_answers_match_engine(engine):
    items = [prediction.item for prediction in engine.predict_items(item.text for item in IPIP50)]
    answers = compute_ipip50_answers(engine.predictor.calibration.steps, draw_random_scores())
    np.testing.assert_array_equal(answers, answer_items(draw_random_scores(), items))


def test_the_engine_and_the_command_import_no_baseline():
    script = "import sys, persona_engine.cli, persona_engine.engine; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "persona_engine.engine" in modules
    assert "persona_engine.training.baselines" not in modules
