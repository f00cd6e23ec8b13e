"""Conversion of a function's arguments and results to plain data."""

import math
from collections import deque
from collections.abc import ItemsView, KeysView, Mapping, Sequence, Set, ValuesView
from numbers import Number
from typing import Any, NamedTuple, cast

import numpy as np

from grader.engine.protocol.containers import Opaque, SparseMatrix, Table, from_library_object
from grader.engine.protocol.limits import MAX_NESTING_DEPTH, MAX_OUTPUT_VALUES

# Real numbers are floats and every sequence is a list, because results are compared by value and not by type.
# A dict key or a set element is a scalar or a tuple of them.
type PlainData = (
    bool | float | complex | str | np.ndarray | SparseMatrix | Opaque | None
    | list[PlainData] | dict[Any, PlainData] | set[Any]
)  # fmt: skip

_OVERSIZED_DESCRIPTION = f"too large to be an answer (over {MAX_OUTPUT_VALUES:,} values or {MAX_NESTING_DEPTH} levels)"
_MAX_OUTPUT_COUNT = 16  # A longer list is one array, not several outputs.
_MAX_DENSE_SIZE = 10_000  # A smaller sparse matrix is compared, and shown, as a dense one.
_MAX_SPARSE_SIZE = 2**62
_SCALAR_TYPES = (float, bool, complex)
_SEQUENCE_TYPES = (list, tuple, range, deque, KeysView, ValuesView, ItemsView)
_ARRAY_TYPES = {"b": bool, "i": float, "u": float, "f": float, "c": complex}


class Call(NamedTuple):
    args: tuple[Any, ...]
    kwargs: dict[str, Any]


def copy_arguments(value: Any) -> Any:
    """Return a deep copy, so that a function that mutates its arguments does not affect the next call."""
    if isinstance(value, np.ndarray):
        return value.copy()
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(copy_arguments, value))
    if isinstance(value, Table):
        return value.to_pandas()
    if isinstance(value, dict):
        return {key: copy_arguments(item) for key, item in value.items()}
    if isinstance(value, SparseMatrix):
        return value.to_scipy()
    return value.copy() if hasattr(value, "copy") else value


def to_plain_data(result: object) -> PlainData:
    """Keep the values in `result`, and replace any unsupported object by an `Opaque` description."""
    try:
        return _PlainDataConverter().convert(result, depth=0)
    except OverflowError:
        return Opaque(_OVERSIZED_DESCRIPTION)


class _PlainDataConverter:
    """It runs in the worker, and again on each response, which may be forged. Its time is linear in its output."""

    def __init__(self) -> None:
        self._remaining_values = MAX_OUTPUT_VALUES

    def convert(self, value: Any, depth: int) -> PlainData:
        self._count_values(1, depth)
        if isinstance(value, np.ndarray):
            return self._convert_array(np.asarray(value), depth)
        if isinstance(value, float):
            return float(value)
        if isinstance(value, _SEQUENCE_TYPES):
            return [self.convert(item, depth + 1) for item in value]
        if value is None or isinstance(value, bool | np.bool_):
            return None if value is None else bool(value)
        if isinstance(value, str):
            self._count_values(len(value), depth)
            return str.__str__(value)
        if isinstance(value, Number):
            number = complex(cast(Any, value))
            return number if number.imag else number.real
        return self._convert_container(value, depth)

    def _convert_container(self, value: Any, depth: int) -> PlainData:
        if (container := from_library_object(value)) is not None:
            value = container
        if isinstance(value, Opaque):
            return Opaque(value.description[:200])
        if isinstance(value, SparseMatrix):
            return self._convert_sparse_matrix(value, depth)
        if isinstance(value, Mapping):
            items = {self._convert_key(key, depth + 1): self.convert(item, depth + 1) for key, item in value.items()}
            if isinstance(value, Table):
                return Table(items, self.convert(value.index, depth + 1), {"is_series": value.is_series})
            return items
        if isinstance(value, Set):
            return {self._convert_key(item, depth + 1) for item in value}
        if hasattr(value, "__array__"):
            return self._convert_array(np.asarray(value), depth)
        return Opaque(f"an object of type {type(value).__name__}")

    def _convert_key(self, key: Any, depth: int) -> Any:
        """A NumPy integer or a whole float becomes an int. An unsupported key becomes text that matches no other."""
        if isinstance(key, tuple):
            self._count_values(1, depth)
            return tuple(self._convert_key(item, depth + 1) for item in key)
        if isinstance(key, frozenset):
            return tuple(sorted((self._convert_key(item, depth + 1) for item in key), key=repr))
        scalar = self.convert(key, depth)
        if type(scalar) is float and scalar.is_integer() and abs(scalar) < 2**63:
            return int(key) if isinstance(key, int | np.integer) else int(scalar)
        return scalar if scalar is None or isinstance(scalar, (*_SCALAR_TYPES, str)) else f"<{type(key).__name__}>"

    def _convert_array(self, array: np.ndarray, depth: int) -> PlainData:
        if array.size > self._remaining_values:
            return Opaque(f"an oversized array of shape {array.shape}")
        self._remaining_values -= array.size
        if array.dtype.kind == "c" and not array.imag.any():
            array = array.real
        if array.dtype.kind in _ARRAY_TYPES:
            return array.astype(_ARRAY_TYPES[array.dtype.kind], copy=True) if array.size else np.empty(0)
        if array.dtype.kind in "OUT":
            return self.convert(array.tolist() if array.size else [], depth + 1)
        return Opaque(f"an array of {array.dtype.name}")

    def _convert_sparse_matrix(self, matrix: SparseMatrix, depth: int) -> PlainData:
        shape, coordinates, values = matrix.shape, matrix.coordinates, matrix.values
        self._count_values(values.size, depth)
        has_valid_shape = len(shape) in (1, 2) and all(type(size) is int and size >= 0 for size in shape)
        if not (has_valid_shape and math.prod(shape) < _MAX_SPARSE_SIZE and values.dtype.kind in _ARRAY_TYPES):
            return Opaque("an unsupported sparse matrix")
        if coordinates.dtype != np.int64 or coordinates.shape != (len(shape), *values.shape) or values.ndim != 1:
            return Opaque("an invalid sparse matrix")
        if ((coordinates < 0) | (coordinates >= np.array(shape)[:, None])).any():
            return Opaque("an invalid sparse matrix")
        values = values.astype(complex if values.dtype.kind == "c" else float)
        if math.prod(shape) > min(_MAX_DENSE_SIZE, self._remaining_values):
            return SparseMatrix(shape, coordinates, values, class_name="")
        dense = np.zeros(shape, values.dtype)
        dense[tuple(coordinates)] = values
        return self._convert_array(dense, depth)

    def _count_values(self, count: int, depth: int) -> None:
        self._remaining_values -= count
        if self._remaining_values < 0 or depth > MAX_NESTING_DEPTH:
            raise OverflowError


def normalize_result(result: object) -> PlainData:
    """Validate a result, and convert its lists of numbers to arrays once, so that repeated comparisons are fast."""
    result = to_plain_data(result)
    if type(result) is list and len(result) <= _MAX_OUTPUT_COUNT:
        return list(map(merge_numeric_lists, result))
    return merge_numeric_lists(result)


def merge_numeric_lists(value: PlainData) -> PlainData:
    """Replace each list that consists of numbers in a regular shape by an array."""
    if isinstance(value, dict):
        for key in value:
            value[key] = merge_numeric_lists(value[key])
    if type(value) is not list:
        return value
    if all(type(item) in _SCALAR_TYPES for item in value):
        return np.array(value)
    items = list(map(merge_numeric_lists, value))
    shapes = {np.shape(item) if isinstance(item, (np.ndarray, *_SCALAR_TYPES)) else None for item in items}
    return np.array(items) if len(shapes) == 1 and None not in shapes else items


def to_expected_value(value: PlainData) -> PlainData:
    """Return `value` in the form of `Case.expected`, in which every number is in an array."""
    value = merge_numeric_lists(value) if type(value) is list else value
    if isinstance(value, Table):
        return Table(
            {key: to_expected_value(item) for key, item in value.items()},
            to_expected_value(value.index),
            value.metadata,
        )
    if isinstance(value, dict):
        return {key: to_expected_value(item) for key, item in value.items()}
    if type(value) is list:
        return list(map(to_expected_value, value))
    return np.array(value) if type(value) in _SCALAR_TYPES else value


def find_opaque_value(value: PlainData) -> Opaque | None:
    if isinstance(value, list | dict):
        return next(filter(None, map(find_opaque_value, value.values() if isinstance(value, dict) else value)), None)
    return value if isinstance(value, Opaque) else None


def to_numeric_array(value: object, depth: int = 0) -> np.ndarray | None:
    """Return `value` as an array of floats or complex numbers, or None unless it is numbers in a regular shape."""
    if isinstance(value, np.ndarray):
        return value.astype(float) if value.dtype.kind == "b" else value
    if type(value) in _SCALAR_TYPES:
        return np.array(value, complex if type(value) is complex else float)
    if isinstance(value, Table):
        columns = to_numeric_array(list(value.values()), depth + 1)
        return None if columns is None else columns[0] if value.is_series else columns.T
    if isinstance(value, SparseMatrix) and math.prod(value.shape) <= MAX_OUTPUT_VALUES:
        dense = np.zeros(value.shape, value.values.dtype)
        dense[tuple(value.coordinates)] = value.values
        return dense
    return _stack_rows(value, depth) if type(value) is list and depth <= MAX_NESTING_DEPTH else None


def _stack_rows(items: list[Any], depth: int) -> np.ndarray | None:
    rows = []
    for item in items:
        if isinstance(item, SparseMatrix) or (row := to_numeric_array(item, depth + 1)) is None:
            return None
        rows.append(row)
    if any(row.shape != rows[0].shape for row in rows):
        rows = [row.squeeze() for row in rows]
    return np.array(rows) if all(row.shape == rows[0].shape for row in rows) else None


def unpack_outputs(result: PlainData, output_names: Sequence[str]) -> dict[str, PlainData] | None:
    """Return the outputs in `result` by name, or None if their count does not match `output_names`.

    A single number counts as the first output, so that a cost earns its points before its gradient is written.
    """
    if len(output_names) == 1:
        return {output_names[0]: result}
    if isinstance(result, np.ndarray) and result.size > 1:
        result = [result[index, ...] for index in range(len(result))] if len(result) == len(output_names) else []
    if type(result) is list:
        return dict(zip(output_names, result)) if len(result) == len(output_names) else None
    return {output_names[0]: result} if isinstance(result, float | np.ndarray) else None
