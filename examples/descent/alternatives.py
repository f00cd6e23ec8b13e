"""Correct answers in other styles."""

import csv
from typing import Any

import numpy as np


def load_data(path: str, feature_names: list[str], target_name: str) -> Any:
    with open(path, encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return [[float(row[name]) for name in feature_names] for row in rows], [float(row[target_name]) for row in rows]


def compute_cost(X: Any, y: Any, w: Any, b: float) -> Any:
    return sum((np.dot(row, w) + b - target) ** 2 for row, target in zip(X, y)) / (2 * len(y))


def compute_gradient(X: Any, y: Any, w: Any, b: float) -> Any:
    design = np.c_[X, np.ones(len(X))]
    gradient = (design.T @ design @ np.append(w, b) - design.T @ y) / len(X)
    return gradient[:-1], gradient[-1]


def gradient_descent(X: Any, y: Any, w_in: Any, b: float, cost: Any, gradient: Any, alpha: float, count: int) -> Any:
    w, history = w_in.copy(), np.empty(count)
    for index in range(count):
        dj_dw, dj_db = gradient(X, y, w, b)
        w -= alpha * dj_dw
        b -= alpha * dj_db
        history[index] = cost(X, y, w, b)
    return w, b, history
