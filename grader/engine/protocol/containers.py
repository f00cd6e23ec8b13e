"""Library-independent forms of sparse matrices and data frames.

Decoding a frame produces only these, so a response cannot make the trusted process import SciPy or pandas.
"""

import sys
from typing import Any

import numpy as np
lazy import pandas
lazy import scipy.sparse


class Opaque:
    """A result that is not plain data. It equals nothing, and `description` completes "x is ..."."""

    def __init__(self, description: str) -> None:
        self.description = description


class SparseMatrix:
    """The nonzero entries of a matrix. `class_name` is a class in scipy.sparse, such as "csr_array"."""

    def __init__(self, shape: tuple[int, ...], coordinates: np.ndarray, values: np.ndarray, class_name: str) -> None:
        self.shape = shape
        self.coordinates = coordinates  # One row for each axis.
        self.values = values
        self.class_name = class_name

    def to_scipy(self) -> Any:
        entries = scipy.sparse.coo_array((self.values.copy(), tuple(self.coordinates.copy())), shape=self.shape)
        return getattr(scipy.sparse, self.class_name)(entries)


class Table(dict[Any, Any]):
    """A data frame as column label -> values, or a series as its one column."""

    def __init__(self, columns: dict[Any, Any], index: Any, metadata: dict[str, Any]) -> None:
        super().__init__(columns)
        self.index = index  # The row labels, or None for the default 0, 1, 2 and so on.
        self.metadata = metadata  # What `to_pandas` needs besides the values. It is never compared.

    @property
    def is_series(self) -> bool:
        return self.metadata.get("is_series") is True and len(self) == 1

    def to_pandas(self) -> Any:
        dtypes = zip(self.items(), self.metadata["dtypes"])
        series = {
            label: pandas.Series(values, name=label).astype(_parse_dtype(dtype)) for (label, values), dtype in dtypes
        }
        result = next(iter(series.values())) if self.is_series else pandas.DataFrame(series)
        if self.index is not None:
            result.index = pandas.Index(self.index).astype(_parse_dtype(self.metadata["index_dtype"]))
        result.index.names = self.metadata["index_names"]
        return result


def from_library_object(value: Any) -> SparseMatrix | Table | None:
    """Convert a SciPy sparse matrix, or a pandas frame or series. Return None for any other `value`."""
    if "scipy.sparse" in sys.modules and scipy.sparse.issparse(value):
        entries = value.tocoo(copy=True)
        entries.sum_duplicates()
        return SparseMatrix(entries.shape, np.array(entries.coords, np.int64), entries.data, type(value).__name__)
    if "pandas" not in sys.modules or not isinstance(value, pandas.DataFrame | pandas.Series):
        return None
    is_series = isinstance(value, pandas.Series)
    columns = [(value.name, value)] if is_series else list(value.items())
    if len(dict(columns)) < len(columns):
        raise TypeError("a data frame has two columns with the same label")
    has_default_index = value.index.equals(pandas.RangeIndex(len(value)))
    metadata = {
        "is_series": is_series,
        "dtypes": [_serialize_dtype(column.dtype) for _, column in columns],
        "index_dtype": _serialize_dtype(value.index.dtype),
        "index_names": list(value.index.names),
    }
    return Table(
        {label: _get_column_values(column) for label, column in columns},
        None if has_default_index else _get_column_values(value.index),
        metadata,
    )


def _serialize_dtype(dtype: Any) -> str | dict[str, Any]:
    """The name "category" omits the order and the unused categories, which affect sorting, comparison and grouping."""
    if not isinstance(dtype, pandas.CategoricalDtype):
        return str(dtype)
    return {"categories": _get_column_values(dtype.categories), "ordered": bool(dtype.ordered)}


def _parse_dtype(dtype: str | dict[str, Any]) -> Any:
    return dtype if isinstance(dtype, str) else pandas.CategoricalDtype(**dtype)


def _get_column_values(column: Any) -> Any:
    """Return an array of numbers, or else a list in which a missing value is None and a time is text."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biufc":
        return column.to_numpy()
    is_temporal = column.dtype.kind in "Mm"
    return [None if pandas.isna(item) is True else str(item) if is_temporal else item for item in column.tolist()]
