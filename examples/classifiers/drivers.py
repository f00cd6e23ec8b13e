"""A cache never leaves its driver, so it may be any object."""

from typing import Any

import numpy as np

from grader.course.authoring import Array


def run_distances(solution: Any, X_train: Array, y_train: Array, X: Array, k: int) -> Any:
    return solution.KNearestNeighbors(k).fit(X_train, y_train).compute_distances(X)


def run_predict(solution: Any, X_train: Array, y_train: Array, X: Array, k: int) -> Any:
    return solution.KNearestNeighbors(k).fit(X_train, y_train).predict(X)


def run_affine_forward(solution: Any, x: Array, w: Array, b: Array, dout: Array) -> Any:
    out, _ = solution.affine_forward(x, w, b)
    return out


def run_affine_backward(solution: Any, x: Array, w: Array, b: Array, dout: Array) -> Any:
    _, cache = solution.affine_forward(x, w, b)
    return solution.affine_backward(dout, cache)


def run_dropout_forward(solution: Any, shape: Any, value: float, probability: float, seed: int, **options: Any) -> Any:
    out, _ = solution.dropout_forward(np.full(shape, value), probability, np.random.default_rng(seed), **options)
    return out


def run_dropout_backward(solution: Any, x: Array, dout: Array, probability: float, seed: int) -> Any:
    out, cache = solution.dropout_forward(x, probability, np.random.default_rng(seed))
    return out, solution.dropout_backward(dout, cache)
