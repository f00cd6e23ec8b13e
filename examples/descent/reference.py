"""The reference solutions."""

from collections.abc import Callable
from typing import Any

import numpy as np


def load_data(path: str, feature_names: list[str], target_name: str) -> tuple[np.ndarray, np.ndarray]:
    """Read a CSV file of numbers whose first line names its columns.

    Return X, of shape (m, n), with the columns in the order of `feature_names`, and y, of shape (m,).
    """
    table = np.genfromtxt(path, delimiter=",", names=True)
    return np.column_stack([table[name] for name in feature_names]), table[target_name]


def compute_cost(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> float:
    """Return half the mean squared error of the predictions X @ w + b. X has shape (m, n)."""
    errors = X @ w + b - y
    return float(np.mean(errors**2) / 2)


def compute_gradient(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> tuple[np.ndarray, float]:
    """Return dj_dw, of shape (n,), and dj_db: the derivatives of `compute_cost`."""
    errors = X @ w + b - y
    return X.T @ errors / len(y), errors.mean()


def gradient_descent(
    X: np.ndarray,
    y: np.ndarray,
    w: np.ndarray,
    b: float,
    cost_function: Callable[..., float],
    gradient_function: Callable[..., Any],
    alpha: float,
    num_iters: int,
) -> tuple[np.ndarray, float, list[float]]:
    """Take exactly `num_iters` steps with the learning rate `alpha`, without modifying the caller's w.

    Both functions take (X, y, w, b), and `gradient_function` returns (dj_dw, dj_db).
    Return w, b and J_history, which has the cost after each step.
    """
    J_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = gradient_function(X, y, w, b)
        w = w - alpha * dj_dw
        b = b - alpha * dj_db
        J_history.append(cost_function(X, y, w, b))
    return w, b, J_history
