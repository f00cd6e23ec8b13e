"""The encoding and decoding of frames."""

import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.course.authoring import Part
from grader.engine.comparison.output_path import OutputPath
from grader.engine.comparison.structure import Mismatch, conform_value
from grader.engine.comparison.value_format import describe_value, format_value
from grader.engine.protocol import codec
from grader.engine.protocol.response import CallResponse, parse_response, serialize_response
from grader.engine.protocol.values import copy_arguments, normalize_result, to_expected_value, to_plain_data
from tests.support.strategies import PLAIN_VALUES, PROPERTY_SETTINGS

PART = Part(1, "part", 1, "function", list, "output")
FRAME = pd.DataFrame({"city": ["Oslo", "Lima"], "count": [3, 4], "mean": [0.5, np.nan]}, index=["a", "b"])
MATRIX = scipy.sparse.csr_array(np.array([[0, 2.5], [1, 0]]))
LIBRARY_VALUES = [FRAME, FRAME["mean"], MATRIX, {"nested": [MATRIX, {1j, "text"}]}]


def transmit_result(value):
    frame = codec.encode_frame(serialize_response(CallResponse(outcomes=(to_plain_data(value),))))
    return parse_response(codec.decode_frame(frame), call_count=1, known_paths=()).outcomes[0]


def test_library_arguments_keep_their_classes_and_contents():
    frame, series, matrix = copy_arguments(codec.decode_frame(codec.encode_frame([FRAME, FRAME["mean"], MATRIX])))
    pd.testing.assert_frame_equal(frame, FRAME)
    pd.testing.assert_series_equal(series, FRAME["mean"])
    assert type(matrix) is scipy.sparse.csr_array
    np.testing.assert_equal(matrix.toarray(), MATRIX.toarray())


@pytest.mark.parametrize("categories", [["low", "medium", "high"], [3, 1, 2]])
def test_categorical_argument_keeps_its_order_and_unused_categories(categories):
    levels = pd.Categorical([categories[2], None, categories[0]], categories, ordered=True)
    expected = pd.DataFrame({"level": levels}, index=pd.CategoricalIndex(levels))
    [frame] = copy_arguments(codec.decode_frame(codec.encode_frame([expected])))
    pd.testing.assert_frame_equal(frame, expected)


@given(PLAIN_VALUES | st.sampled_from(LIBRARY_VALUES))
@PROPERTY_SETTINGS
def test_transmitted_result_matches_itself(value):
    expected = to_expected_value(to_plain_data(value))
    assert not isinstance(conform_value(transmit_result(value), expected, PART, OutputPath("output")), Mismatch)


def test_any_json_structure_is_rejected_or_can_be_compared_and_shown():
    """A worker can send any frame, so no structure may raise anything but ValueError, and only while it is parsed."""
    type_names = st.sampled_from(
        ["tuple", "dict", "set", "complex", "table", "sparse", "opaque", "items", "<f8", "<i8"]
    )
    json_values = st.recursive(
        st.none() | st.integers(-1, 3) | st.floats() | st.sampled_from(["U", "O", "csr_array"]),
        lambda children: (
            st.lists(children, max_size=4)
            | st.dictionaries(st.sampled_from(["city", "a"]), children)
            | st.fixed_dictionaries({"$": type_names, "of": st.lists(children, max_size=4)})
        ),
        max_leaves=10,
    )
    expected_values = [to_expected_value(to_plain_data(value)) for value in [*LIBRARY_VALUES, 1.0, {1}, ["a", 1]]]
    outcome_counts = Counter()

    def replace_node(tree, node_index, replacement):
        slots, containers = [], [tree]
        for container in containers:
            for key in container if type(container) is dict else range(len(container)):
                slots.append((container, key))
                if type(container[key]) in (dict, list):
                    containers.append(container[key])
        container, key = slots[node_index % len(slots)]
        container[key] = replacement

    @given(st.sampled_from(LIBRARY_VALUES), st.integers(0, 99), json_values)
    @settings(PROPERTY_SETTINGS, max_examples=400)
    def check_frame(value, node_index, replacement):
        frame = codec.encode_frame([to_plain_data(value)])
        json_end = codec.HEADER.size + codec.HEADER.unpack_from(frame)[0]
        tree = json.loads(frame[codec.HEADER.size : json_end])
        replace_node(tree, node_index, replacement)
        json_bytes, buffers = json.dumps(tree).encode(), frame[json_end:]
        try:
            [result] = codec.decode_frame(codec.HEADER.pack(len(json_bytes), len(buffers)) + json_bytes + buffers)
            actual = normalize_result(result)
        except ValueError:
            outcome_counts["rejected"] += 1
            return
        outcome_counts["compared"] += 1
        for expected in expected_values:
            conform_value(actual, expected, PART, OutputPath("output"))
        assert describe_value(actual)
        assert isinstance(format_value(actual), str)

    check_frame()
    assert set(outcome_counts) == {"rejected", "compared"}


@given(PLAIN_VALUES)
@PROPERTY_SETTINGS
def test_plain_data_round_trips(value):
    np.testing.assert_equal(codec.decode_frame(codec.encode_frame(value)), value)


def test_corrupted_frame_is_rejected_or_parses_as_a_valid_response():
    outcome_counts = Counter()

    @given(PLAIN_VALUES, st.integers(0, 999), st.binary(max_size=4))
    @settings(PROPERTY_SETTINGS, max_examples=500)
    def check_corrupted_frame(value, offset, replacement):
        response = CallResponse(outcomes=(value,), captured_output="printed text " * 5)
        frame = codec.encode_frame(serialize_response(response))
        offset %= len(frame)
        corrupted_frame = frame[:offset] + replacement + frame[offset + len(replacement) :]
        try:
            parsed_response = parse_response(codec.decode_frame(corrupted_frame), call_count=1, known_paths=())
        except ValueError:
            outcome = "rejected"
        else:
            assert len(parsed_response.outcomes) <= 1
            outcome = "parsed"
        if corrupted_frame != frame:
            outcome_counts[outcome] += 1

    check_corrupted_frame()
    assert set(outcome_counts) == {"rejected", "parsed"}
