"""Formatting of arguments and outputs as short text."""

from itertools import islice
from typing import Any

import numpy as np

from grader.common.escaping import escape_to_single_line
from grader.engine.comparison.output_path import format_key
from grader.engine.protocol.containers import Opaque, SparseMatrix, Table, from_library_object
from grader.engine.protocol.values import to_plain_data

MAX_TEXT_CHARACTERS = 300
_MAX_DESCRIPTION_CHARACTERS = 120
_MAX_ROWS, _MAX_COLUMNS = 6, 8
_MAX_LIST_DEPTH = 2


def format_value(value: Any, focus_index: tuple[int, ...] = (), depth: int = 0) -> str:
    """A matrix has one line per row. A long array is truncated around `focus_index`, and is followed by its shape."""
    if isinstance(value, np.ndarray):
        if not value.size:
            return "[]"
        limits = zip(value.shape[::-1], (_MAX_COLUMNS, _MAX_ROWS))
        is_truncated = value.ndim > 2 or any(size > limit for size, limit in limits)
        return _format_array(value, focus_index, 0) + (f"  shape {value.shape}" if is_truncated else "")
    if isinstance(value, list | tuple):
        items = [format_value(item, depth=depth + 1) for item in value[:_MAX_COLUMNS] if depth < _MAX_LIST_DEPTH]
        if len(items) < len(value):
            items.append("...")
        return f"[{', '.join(items)}]"
    return _format_container(value, depth) if isinstance(value, dict | set) else _format_scalar(value)


def describe_value(value: Any) -> str:
    """Return `value` on one short line, to complete the sentence "x is ..."."""
    text = " ".join(format_value(value).split())
    return text if len(text) <= _MAX_DESCRIPTION_CHARACTERS else f"{text[:_MAX_DESCRIPTION_CHARACTERS]}..."


def _format_container(value: dict[Any, Any] | set[Any], depth: int) -> str:
    keys = list(islice(value if isinstance(value, dict) else sorted(value, key=repr), _MAX_COLUMNS))
    if depth >= _MAX_LIST_DEPTH:
        keys = []
    items = list(map(format_key, keys))
    if isinstance(value, dict):
        texts = [format_value(value[key], depth=depth + 1) for key in keys]
        items = [f"{label}: {text.replace('\n', '\n' + ' ' * (len(label) + 3))}" for label, text in zip(items, texts)]
    if len(items) < len(value):
        items.append("...")
    separator = ",\n " if isinstance(value, dict) and any("[" in item for item in items) else ", "
    text = f"{{{separator.join(items)}}}"
    if isinstance(value, Table) and value.index is not None:
        return f"{text}  index {format_value(value.index, depth=depth + 1)}"
    return text if value or isinstance(value, dict) else "set()"


def _format_scalar(value: Any) -> str:
    if (container := from_library_object(value)) is not None:
        return format_value(container)
    match value:
        case bool() | np.bool_() | None:
            return str(value)
        case float() | complex():
            return f"{value:.6g}"
        case str():
            return repr(str(value[:MAX_TEXT_CHARACTERS]))
        case Opaque():
            return escape_to_single_line(value.description)
        case SparseMatrix():
            plain_value = to_plain_data(value)
            summary = f"a sparse matrix of shape {value.shape} with {value.values.size:,} stored entries"
            return format_value(plain_value) if isinstance(plain_value, np.ndarray) else summary
    return repr(value.item() if isinstance(value, np.generic) else value)[:40]


def _format_array(array: Any, focus_index: tuple[int, ...], depth: int) -> str:
    if array.ndim == 0:
        return _format_scalar(float(array) if array.dtype.kind in "iu" else array.item())
    max_items = _get_max_items(array.ndim, depth)
    start = focus_index[0] if focus_index and focus_index[0] >= max_items else 0
    items = [
        _format_array(array[index, ...], focus_index[1:], depth + 1) for index in range(len(array))[start:][:max_items]
    ]
    if start:
        items.insert(0, "...")
    if len(array) > start + max_items:
        items.append("...")
    separator = ", " if array.ndim == 1 else ",\n" + " " * (depth + 1)
    return f"[{separator.join(items)}]"


def _get_max_items(dimension_count: int, depth: int) -> int:
    if dimension_count == 1:
        return _MAX_COLUMNS
    if depth > 2:
        return 1
    return _MAX_ROWS if dimension_count == 2 else 2
