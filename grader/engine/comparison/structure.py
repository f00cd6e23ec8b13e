"""Comparison of one output with its expected value, by structure: dicts by key, sequences by index, sets by element."""

from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from grader.course.authoring import Array, Part
from grader.engine.comparison.output_path import OutputPath, format_key, to_item_list
from grader.engine.comparison.tolerance import align_shape, mark_valid_elements
from grader.engine.protocol.containers import SparseMatrix, Table
from grader.engine.protocol.values import PlainData, merge_numeric_lists, to_numeric_array, to_plain_data
lazy from grader.engine.comparison.value_format import describe_value


class MismatchKind(Enum):
    EXCEPTION = auto()
    NO_EXCEPTION = auto()  # The case expects an exception, and the call returned.
    OUTPUT_COUNT = auto()
    MISSING = auto()
    TYPE = auto()  # Numbers were expected.
    SHAPE = auto()
    VALUE = auto()
    STRUCTURE = auto()  # Any difference in text, None, keys, lengths, set elements or a large sparse matrix.
    CUSTOM_CHECK = auto()


class Mismatch(NamedTuple):
    kind: MismatchKind
    output: OutputPath | None = None
    message: str = ""  # A sentence, for STRUCTURE and CUSTOM_CHECK.

    @property
    def is_numeric(self) -> bool:
        """Whether the outputs have the correct types and shapes, and only their values are wrong."""
        return self.kind in (MismatchKind.VALUE, MismatchKind.CUSTOM_CHECK)


def conform_value(actual: PlainData, expected: Any, part: Part, path: OutputPath) -> Any:
    """Return the first `Mismatch`, or else `actual` with the containers and array shapes of `expected`.

    If the part has a custom check, only the structure is compared here, and the values are left to the check.
    """
    if isinstance(expected, np.ndarray):
        return _conform_array(actual, expected, part, path)
    if isinstance(expected, Table):
        return _conform_table(actual, expected, part, path)
    if isinstance(expected, dict):
        return _conform_dict(actual, expected, part, path)
    if isinstance(expected, list):
        return _conform_list(actual, expected, part, path)
    if isinstance(expected, set):
        return _conform_set(actual, expected, part, path)
    if isinstance(expected, SparseMatrix):
        return _conform_sparse_matrix(actual, expected, part, path)
    if type(actual) is type(expected) and (part.custom_check or actual == expected):  # Text, or None.
        return actual
    return _build_mismatch(path, f"be {describe_value(expected)}", actual)


def _build_mismatch(path: OutputPath, requirement: str, actual: PlainData) -> Mismatch:
    return Mismatch(MismatchKind.STRUCTURE, path, f"{path} should {requirement}, but is {describe_value(actual)}.")


def _conform_array(actual: PlainData, expected: Array, part: Part, path: OutputPath) -> Array | Mismatch:
    if (array := to_numeric_array(actual)) is None:
        return Mismatch(MismatchKind.TYPE, path)
    if (aligned_array := align_shape(array, expected)) is None:
        return Mismatch(MismatchKind.SHAPE, path)
    if not mark_valid_elements(aligned_array, expected, part).all():
        return Mismatch(MismatchKind.VALUE, path)
    return aligned_array if expected.dtype.kind == "c" else aligned_array.real


def _conform_dict(actual: PlainData, expected: dict[Any, Any], part: Part, path: OutputPath) -> Any:
    noun = "column" if isinstance(expected, Table) else "key"
    if not isinstance(actual, dict) or (isinstance(actual, Table) and actual.is_series):
        return _build_mismatch(path, "be a data frame" if isinstance(expected, Table) else "be a dict", actual)
    for key in expected:
        if key not in actual:
            return Mismatch(MismatchKind.STRUCTURE, path, f"{path} has no {noun} {format_key(key)}.")
    for key in actual:
        if key not in expected:
            return Mismatch(MismatchKind.STRUCTURE, path, f"{path} has the unexpected {noun} {format_key(key)}.")
    items = {}
    for key, expected_item in expected.items():
        items[key] = conform_value(actual[key], expected_item, part, path.join(key))
        if isinstance(items[key], Mismatch):
            return items[key]
    return items


def _conform_list(actual: PlainData, expected: list[Any], part: Part, path: OutputPath) -> Any:
    if (actual_items := to_item_list(actual)) is None:
        return _build_mismatch(path, f"be a sequence of {len(expected)} items", actual)
    if len(actual_items) != len(expected):
        message = f"{path} should have {len(expected)} items, but has {len(actual_items)}."
        return Mismatch(MismatchKind.STRUCTURE, path, message)
    items = []
    for index, (actual_item, expected_item) in enumerate(zip(actual_items, expected)):
        items.append(conform_value(actual_item, expected_item, part, path.join(index)))
        if isinstance(items[-1], Mismatch):
            return items[-1]
    return items


def _conform_table(actual: PlainData, expected: Table, part: Part, path: OutputPath) -> Any:
    """Column order is ignored. Row labels are compared unless the reference has the default ones."""
    index = actual.index if isinstance(actual, Table) else None
    if isinstance(actual, Table) and (mismatch := _compare_rows(actual, expected, part, path)):
        return mismatch
    if expected.is_series:
        [(label, expected_column)] = expected.items()
        if type(actual) is dict:  # A dict holds the same information as a series.
            index, actual = to_plain_data(list(actual)), list(actual.values())
        column = conform_value(actual, expected_column, part, path)
        columns = column if isinstance(column, Mismatch) else {label: column}
    else:
        columns = _conform_dict(actual, expected, part, path)
    if isinstance(columns, Mismatch):
        return columns
    index = _conform_row_labels(index, expected, part, path)
    return index if isinstance(index, Mismatch) else Table(columns, index, expected.metadata)


def _compare_rows(actual: Table, expected: Table, part: Part, path: OutputPath) -> Mismatch | None:
    """Missing or reordered rows make every column differ, so they are reported before any value."""
    if actual.is_series != expected.is_series or (not expected.is_series and actual.keys() != expected.keys()):
        return None
    index = _conform_row_labels(actual.index, expected, part, path)
    return index if isinstance(index, Mismatch) else None


def _conform_row_labels(index: PlainData, expected: Table, part: Part, path: OutputPath) -> Any:
    if expected.index is None:
        return index
    labels = conform_value(merge_numeric_lists(index), expected.index, part._replace(rtol=0, atol=0), path)
    if isinstance(labels, Mismatch):
        message = f"{path} should have the row labels {describe_value(expected.index)}, in that order."
        return Mismatch(MismatchKind.STRUCTURE, path, message)
    return labels


def _conform_set(actual: PlainData, expected: set[Any], part: Part, path: OutputPath) -> Any:
    if not isinstance(actual, set):
        return _build_mismatch(path, "be a set", actual)
    if part.custom_check:
        return actual
    missing_items, extra_items = (sorted(items, key=_rank_set_item) for items in (expected - actual, actual - expected))
    # The leftover elements may be the same numbers with different rounding errors.
    for missing_item, extra_item in zip(missing_items, extra_items):
        missing_array, extra_array = (to_numeric_array(to_plain_data(item)) for item in (missing_item, extra_item))
        is_integral = type(missing_item) is int and type(extra_item) is int
        if (
            missing_array is None
            or is_integral
            or isinstance(_conform_array(extra_array, missing_array, part, path), Mismatch)
        ):
            return Mismatch(MismatchKind.STRUCTURE, path, f"{path} should contain {format_key(missing_item)}.")
    if len(missing_items) > len(extra_items):
        return Mismatch(MismatchKind.STRUCTURE, path, f"{path} should contain {format_key(missing_items[-1])}.")
    if len(missing_items) < len(extra_items):
        return Mismatch(MismatchKind.STRUCTURE, path, f"{path} should not contain {format_key(extra_items[-1])}.")
    return actual


def _rank_set_item(item: Any) -> tuple[list[float], str]:
    array = to_numeric_array(to_plain_data(item))
    return [] if array is None else array.real.ravel().round(6).tolist(), repr(item)


def _conform_sparse_matrix(actual: PlainData, expected: SparseMatrix, part: Part, path: OutputPath) -> Any:
    if (array := None if isinstance(actual, SparseMatrix) else to_numeric_array(actual)) is not None and array.ndim:
        actual = SparseMatrix(array.shape, np.array(array.nonzero()), array[array.nonzero()], class_name="")
    if not isinstance(actual, SparseMatrix) or actual.shape != expected.shape:
        return _build_mismatch(path, f"be a sparse matrix of shape {expected.shape}", actual)
    flat_indices = [np.ravel_multi_index(tuple(matrix.coordinates), matrix.shape) for matrix in (actual, expected)]
    all_indices = np.union1d(*flat_indices)
    actual_values, expected_values = (np.zeros(len(all_indices), m.values.dtype) for m in (actual, expected))
    actual_values[np.searchsorted(all_indices, flat_indices[0])] = actual.values
    expected_values[np.searchsorted(all_indices, flat_indices[1])] = expected.values
    is_valid = mark_valid_elements(actual_values, expected_values, part)
    if is_valid.all():
        return actual
    first = is_valid.argmin()
    subject = f"{path}{list(map(int, np.unravel_index(all_indices[first], expected.shape)))}"
    message = f"Expected {subject} = {expected_values[first]:.6g}, got {actual_values[first]:.6g}."
    return Mismatch(MismatchKind.STRUCTURE, path, message)
