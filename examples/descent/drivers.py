"""This file is public, so its cost function is not the one that students must write."""

from typing import Any

import numpy as np

from grader.course.authoring import Array


def compute_wave_cost(X: Array, y: Array, w: Array, b: float) -> Any:
    return -np.cos(X[0] @ w + y[0] * b)


def compute_wave_gradient(X: Array, y: Array, w: Array, b: float) -> tuple[Any, Any]:
    slope = np.sin(X[0] @ w + y[0] * b)
    return slope * X[0], slope * y[0]


def run_descent(solution: Any, X: Array, y: Array, w: Array, b: float, alpha: float, num_iters: int) -> Any:
    result = solution.gradient_descent(X, y, w, b, compute_wave_cost, compute_wave_gradient, alpha, num_iters)
    final_w, final_b, J_history = result
    return final_w, final_b, J_history, w  # The last output shows whether the caller's w was modified.
