"""Ready-made values for `Part.check`. Every name in `__all__` is public; see docs/authoring.md.

Each one applies to the output that it names, with the part's `rtol` and `atol`. Other outputs are compared as usual.
"""

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.course.authoring import Array, Case, OutputCheck

__all__ = [
    "FiniteDifferences",
    "SameDistribution",
    "SameSubspace",
    "UpToRelabeling",
    "UpToRowOrder",
    "UpToScale",
    "UpToSign",
]

_RANK_TOLERANCE = 1e-9
_MAX_DISPLAYED_VALUES = 6
_RELATIVE_STEP = 1e-4
# One-sided differences that disagree by more than this indicate a kink, such as that of ReLU, within the step.
_KINK_TOLERANCE = 1e-7


@dataclass(frozen=True)
class UpToSign(OutputCheck):
    """Each vector along `axis` may be negated or, if complex, rotated. With `axis=None`, the whole array may be."""

    output: str
    axis: int | None = 0

    def describe_mismatch(self, actual: Array, expected: Array, rtol: float, atol: float) -> str | None:
        for name, actual_vector, expected_vector in _pair_vectors(self.output, self.axis, actual, expected):
            phase = np.sign(np.vdot(actual_vector, expected_vector)) or 1
            if not _are_vectors_close(phase * actual_vector, expected_vector, rtol, atol):
                return f"{name} should be {_format(expected_vector)} or its negative, not {_format(actual_vector)}."
        return None


@dataclass(frozen=True)
class UpToScale(OutputCheck):
    """Each vector along `axis` may be multiplied by any number but 0 or, with `positive`, by any number above 0."""

    output: str
    axis: int | None = 0
    positive: bool = False

    def describe_mismatch(self, actual: Array, expected: Array, rtol: float, atol: float) -> str | None:
        for name, actual_vector, expected_vector in _pair_vectors(self.output, self.axis, actual, expected):
            direction = _normalize_columns(actual_vector)
            scale = np.vdot(direction, expected_vector)
            is_zero = not expected_vector.any() and actual_vector.any()
            scaled_vector = direction * (abs(scale) if self.positive else scale)
            if is_zero or not _are_vectors_close(scaled_vector, expected_vector, rtol, atol):
                multiple = "a positive multiple" if self.positive else "a nonzero multiple"
                return f"{name} should be {multiple} of {_format(expected_vector)}, not {_format(actual_vector)}."
        return None


@dataclass(frozen=True)
class UpToRowOrder(OutputCheck):
    """The rows, or the elements of a vector, may be in any order."""

    output: str

    def describe_mismatch(self, actual: Array, expected: Array, rtol: float, atol: float) -> str | None:
        actual_rows, expected_rows = _sort_rows(actual), _sort_rows(expected)
        # Rounding errors can change the sorted order, so the rows that it does not pair are matched one by one.
        is_unpaired = ~np.isclose(actual_rows, expected_rows, rtol, atol, equal_nan=True).all(axis=1)
        actual_rows = actual_rows[is_unpaired]
        for row in expected_rows[is_unpaired]:
            [indices] = np.isclose(actual_rows, row, rtol, atol, equal_nan=True).all(axis=1).nonzero()
            if not len(indices):
                noun = "rows" if expected.ndim > 1 else "elements"
                return f"The {noun} of {self.output} may be in any order, but {_format(row)} is missing."
            actual_rows = np.delete(actual_rows, indices[abs(actual_rows[indices] - row).sum(axis=1).argmin()], axis=0)
        return None


@dataclass(frozen=True)
class UpToRelabeling(OutputCheck):
    """The output is a vector of numeric labels. They may be any numbers that form the same groups."""

    output: str

    def describe_mismatch(self, actual: Array, expected: Array, rtol: float, atol: float) -> str | None:
        actual_labels, expected_labels = actual.ravel().tolist(), expected.ravel().tolist()
        first_by_actual: dict[float, int] = {}
        first_by_expected: dict[float, int] = {}
        for index, (label, expected_label) in enumerate(zip(actual_labels, expected_labels)):
            group_index = first_by_expected.setdefault(expected_label, index)
            if actual_labels[group_index] != label:
                return (
                    f"{self.output}[{group_index}] and {self.output}[{index}] belong in one group, "
                    f"but are {actual_labels[group_index]:.10g} and {label:.10g}."
                )
            if (label_index := first_by_actual.setdefault(label, index)) != group_index:
                return (
                    f"{self.output}[{label_index}] and {self.output}[{index}] belong in different groups, "
                    f"but both are {label:.10g}."
                )
        return None


@dataclass(frozen=True)
class SameSubspace(OutputCheck):
    """The columns must span the space that the reference's columns span, and may be required to be `orthonormal`."""

    output: str
    orthonormal: bool = False

    def describe_mismatch(self, actual: Array, expected: Array, rtol: float, atol: float) -> str | None:
        actual, expected = (matrix.reshape(len(matrix), -1) for matrix in (actual, expected))
        columns, basis = _normalize_columns(actual), _compute_basis(expected)
        distances = np.linalg.norm(columns - basis @ (basis.conj().T @ columns), axis=0)
        if (distances > rtol + atol).any():
            return f"Column {distances.argmax()} of {self.output} is not in the expected subspace."
        if (rank := _compute_basis(basis.conj().T @ columns).shape[1]) < basis.shape[1]:
            return f"The columns of {self.output} should span {basis.shape[1]} dimensions, but span {rank}."
        if self.orthonormal and not np.allclose(actual.conj().T @ actual, np.eye(actual.shape[1]), 0, rtol + atol):
            return f"The columns of {self.output} span the expected subspace, but are not orthonormal."
        return None


@dataclass(frozen=True)
class SameDistribution(OutputCheck):
    """The output holds independent samples, which must follow the distribution of the reference's samples.

    This is the two-sample Kolmogorov-Smirnov test. A correct answer fails a case with a probability of at most
    `false_rejection_rate`. With `multivariate`, each row is one sample: its columns are tested, and so are the sums of
    adjacent columns, which depend on their correlation.
    """

    output: str
    false_rejection_rate: float = 1e-9
    multivariate: bool = False

    def describe_mismatch(self, actual: Array, expected: Array, rtol: float, atol: float) -> str | None:
        actual_samples, expected_samples = self._list_samples(actual), self._list_samples(expected)
        for name, samples in actual_samples.items():
            # For two samples of size n, P(distance > t) <= e * exp(-n * t^2) (Wei and Dudley, 2012, Theorem 1).
            threshold = math.sqrt(math.log(math.e * len(actual_samples) / self.false_rejection_rate) / len(samples))
            values = np.concatenate([samples, expected_samples[name]])
            margins = atol + rtol * abs(values)  # Rounding must not separate equal values of a discrete distribution.
            actual_low, actual_high, expected_low, expected_high = (
                np.searchsorted(sorted_samples, bounds, "right") / len(samples)
                for sorted_samples in (samples, expected_samples[name])
                for bounds in (values, values + margins)
            )
            distances = np.maximum(actual_low - expected_high, expected_low - actual_high)
            if distances[index := distances.argmax()] > threshold:
                return (
                    f"{name} has the wrong distribution: about {expected_high[index]:.0%} of the values should be "
                    f"at most {values[index]:.4g}, but {actual_high[index]:.0%} are."
                )
        return None

    def _list_samples(self, array: Array) -> dict[str, Array]:
        if not self.multivariate:
            return {self.output: np.sort(array.astype(float), axis=None)}
        columns = array.reshape(len(array), -1).T.astype(float)
        names = [f"{self.output}[:, {index}]" for index in range(len(columns))]
        names += [f"{first} + {second}" for first, second in zip(names, names[1:])]
        return dict(zip(names, np.sort([*columns, *(columns[:-1] + columns[1:])])))


@dataclass(frozen=True)
class FiniteDifferences(OutputCheck):
    """The output must be the gradient of `objective`, which takes a case's arguments and returns one number.

    `argument_index` selects the argument of the differentiation: a number, an array, or a dict or list of them.
    The expected gradient is computed in the trusted process, so `objective` can be private and the reference is
    checked too.
    """

    output: str
    objective: Callable[..., float]
    argument_index: int = 0

    is_recorded = True

    def compute_expected(self, case: Case, reference_output: Any) -> Any:
        def evaluate_objective(argument: Any) -> float:
            args = (*case.args[: self.argument_index], argument, *case.args[self.argument_index + 1 :])
            return float(self.objective(*copy.deepcopy(args), **copy.deepcopy(case.kwargs)))

        return _estimate_gradient(evaluate_objective, case.args[self.argument_index], reference_output)


def _estimate_gradient(function: Callable[[Any], float], point: Any, reference_gradient: Any) -> Any:
    """Keep each element of `reference_gradient`, which is more precise, unless finite differences refute it."""

    def estimate_item(key: Any) -> Any:
        def evaluate_item(item: Any) -> float:
            moved_point = dict(point) if isinstance(point, dict) else list(point)
            moved_point[key] = item
            return function(moved_point)

        return _estimate_gradient(evaluate_item, point[key], reference_gradient[key])

    if isinstance(point, dict):
        return {key: estimate_item(key) for key in point}
    if isinstance(point, list | tuple) and any(map(np.ndim, point)):
        return [estimate_item(index) for index in range(len(point))]
    x, gradient = np.array(point, float), np.array(reference_gradient, float)
    center = function(x)
    for index in range(x.size):
        step = np.zeros(x.shape)
        step.flat[index] = h = _RELATIVE_STEP * max(1, abs(x.flat[index]))
        far_left, left, right, far_right = (function(x + factor * step) - center for factor in (-2, -1, 1, 2))
        backward, forward = (far_left - 4 * left) / (2 * h), (4 * right - far_right) / (2 * h)
        estimate = (8 * (right - left) - (far_right - far_left)) / (12 * h)
        uncertainty = _KINK_TOLERANCE * max(abs(estimate), 1)
        is_smooth = max(abs(backward - estimate), abs(forward - estimate)) <= uncertainty
        if is_smooth and abs(gradient.flat[index] - estimate) > 10 * uncertainty:
            gradient.flat[index] = estimate
    return gradient


def _pair_vectors(output: str, axis: int | None, actual: Array, expected: Array) -> list[tuple[str, Array, Array]]:
    """Return the name, actual value and expected value of each vector along `axis`."""
    if axis is None or expected.ndim < 2:
        return [(output, actual.ravel(), expected.ravel())]
    axis %= expected.ndim
    actual, expected = np.moveaxis(actual, axis, -1), np.moveaxis(expected, axis, -1)
    return [
        (f"{output}[{', '.join(map(str, (*index[:axis], ':', *index[axis:])))}]", actual[index], expected[index])
        for index in np.ndindex(expected.shape[:-1])
    ]


def _are_vectors_close(actual: Array, expected: Array, rtol: float, atol: float) -> bool:
    """The tolerance is relative to the length, because the error in a direction is spread over all its elements."""
    return bool((abs(actual - expected) <= atol + rtol * np.linalg.norm(expected)).all())


def _normalize_columns(matrix: Array) -> Array:
    """Scale by the largest element first, so that no square overflows."""
    for compute_norms in (lambda m: abs(m).max(axis=0, initial=0), lambda m: np.linalg.norm(m, axis=0)):
        norms = compute_norms(matrix)
        matrix = matrix / np.where(norms > 0, norms, 1)
    return matrix


def _compute_basis(matrix: Array) -> Array:
    vectors, singular_values, _ = np.linalg.svd(_normalize_columns(matrix), full_matrices=False)
    basis: Array = vectors[:, singular_values > _RANK_TOLERANCE]
    return basis


def _sort_rows(array: Array) -> Array:
    rows = np.atleast_1d(array)
    rows = rows.reshape(len(rows), math.prod(rows.shape[1:])).astype(np.result_type(rows, float))
    return rows[np.lexsort(rows.T[::-1])] if rows.size else rows


def _format(vector: Array) -> str:
    texts = [f"{value:.4g}" for value in vector[:_MAX_DISPLAYED_VALUES]]
    if len(vector) > _MAX_DISPLAYED_VALUES:
        texts.append("...")
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"
