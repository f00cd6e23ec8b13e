"""Element-wise comparison of numeric arrays, with no broadcasting."""

import numpy as np

from grader.course.authoring import Array, Part


def align_shape(actual: Array, expected: Array) -> Array | None:
    """Return `actual` in the shape of `expected`, or None unless the shapes differ only by axes of length 1."""
    if actual.shape == expected.shape:
        return actual
    return actual.reshape(expected.shape) if actual.squeeze().shape == expected.squeeze().shape else None


def is_within_tolerance(actual: Array, expected: Array, part: Part) -> Array:
    """Compare two arrays of one shape. An expected NaN or infinity is matched only by the same value."""
    magnitudes = abs(expected)
    with np.errstate(all="ignore"):
        is_close: Array = abs(actual - expected) <= part.atol + part.rtol * magnitudes
    if magnitudes.max(initial=0) < np.inf:
        return is_close
    return np.where(np.isfinite(expected), is_close, (actual == expected) | (np.isnan(actual) & np.isnan(expected)))


def mark_valid_elements(actual: Array, expected: Array, part: Part) -> Array:
    """A custom check replaces `rtol` and `atol`. It gets finite values, except where the reference has none."""
    if part.custom_check is None:
        return is_within_tolerance(actual, expected, part)
    is_valid: Array = np.isfinite(actual) | ~np.isfinite(expected)
    if actual.dtype.kind == "c" and expected.dtype.kind != "c":
        is_valid &= is_within_tolerance(actual, actual.real, part)
    return is_valid
