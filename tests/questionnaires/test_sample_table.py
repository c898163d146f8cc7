import re

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from persona_engine.questionnaires.sample_table import LEADING_COLUMNS, build_column_names, format_rows

FAST_SETTINGS = settings(derandomize=True, database=None, deadline=None, max_examples=60)


def test_column_names_are_valid_in_r():
    ids = ["E1", "q.2", "3", "Q 4", "Q_4", "if", "id", "性格", "a-b", "a/b"]
    names = ["E1", "q.2", "item_3", "Q_4_2", "Q_4", "item_if", "item_id", "item_8", "a_b", "a_b_2"]
    assert build_column_names(ids) == names


@FAST_SETTINGS
@given(st.lists(st.text("a1_. ,é", max_size=3) | st.sampled_from(["id", "item_1", "NA", "true_openness"])))
def test_column_names_are_unique_ascii_identifiers(ids):
    names = build_column_names(ids)
    assert len({*names, *LEADING_COLUMNS}) == len(ids) + len(LEADING_COLUMNS)
    assert all(re.fullmatch(r"[A-Za-z][A-Za-z0-9_.]*", name) for name in names)


@FAST_SETTINGS
@given(arrays(int, (3, 2), elements=st.integers(0, 10**8)), arrays(np.int8, (3, 4), elements=st.integers(1, 11)))
def test_format_rows_matches_str_formatting(left, right):
    expected = "".join(",".join(map(str, row)) + "\n" for row in np.hstack([left, right]))
    assert format_rows([left, right], ",").decode() == expected
