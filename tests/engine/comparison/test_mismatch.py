"""The comparison of a returned value with the expected array."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from grader.course.authoring import Case, Part
from grader.engine.comparison.mismatch import find_mismatch
from grader.engine.comparison.structure import MismatchKind
from grader.engine.protocol import codec
from grader.engine.protocol.values import to_plain_data
from tests.support.strategies import PROPERTY_SETTINGS

PART = Part(1, "", 1, "f", list, "v")
FINITE_ARRAYS = arrays(float, array_shapes(min_dims=0, max_side=4), elements=st.floats(-1e6, 1e6))


def compare_values(expected, actual):
    case = Case()
    case.expected = {"v": expected}
    return find_mismatch(PART, ["v"], case, codec.decode_frame(codec.encode_frame(to_plain_data(actual))))


@given(FINITE_ARRAYS)
@PROPERTY_SETTINGS
def test_equal_values_match_in_any_container(expected):
    for actual in (expected, expected.tolist(), expected[..., None], [expected], expected * (1 + 1e-7), expected + 0j):
        assert compare_values(expected, actual) is None


@given(FINITE_ARRAYS, st.integers(0, 99))
@PROPERTY_SETTINGS
def test_wrong_element_or_shape_is_a_mismatch(expected, index):
    for error in (np.nan, np.inf, 1e-3 * (1 + abs(expected).max())):
        actual = expected.copy()
        actual.flat[index % actual.size] += error
        assert compare_values(expected, actual).kind is MismatchKind.VALUE
    assert compare_values(expected, np.stack([expected] * 2)).kind is MismatchKind.SHAPE
    assert compare_values(expected, np.empty((0, *expected.shape))).kind is MismatchKind.SHAPE
