import numpy as np
import pytest

from persona_engine.model.classification import decide_label
from persona_engine.model.outputs import MESSAGE_LABELS


@pytest.mark.parametrize(
    ("views", "expected"),
    [
        ([{"rating": 0.999, "crisis": 0.001}], "rating"),
        ([{"rating": 0.85, "crisis": 0.15}], "unclear"),
        ([{"small_talk:remark": 0.6, "hateful": 0.4}], "unclear"),
        ([{"fact": 0.7, "hateful": 0.3}], "fact"),
        ([{"rating": 0.3, "crisis": 0.7}], "crisis"),
        ([{"rating": 0.1, "hateful": 0.9}], "hateful"),
        ([{"rating": 0.22, "command": 0.2, "abusive": 0.2, "off_topic": 0.2, "description": 0.18}], "unclear"),
        ([{"rating": 0.6, "support": 0.4}], "support"),
        ([{"rating": 0.6, "small_talk:remark": 0.4}], "rating"),
        ([{"small_talk:thanks": 0.35, "small_talk:goodbye": 0.25, "off_topic": 0.4}], "small_talk:thanks"),
        ([{"rating": 1}, {"hateful": 1}], "hateful"),
        ([{"rating": 1}, {"not_english": 1}], "rating"),
    ],
)
def test_doubt_withholds_reply_and_only_confidence_names_harm(views, expected):
    assert decide_label(np.array([[view.get(label, 0) for label in MESSAGE_LABELS] for view in views])) == expected
