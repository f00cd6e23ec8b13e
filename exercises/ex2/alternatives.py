"""Correct solutions to ex2 in other styles. A function `name_style` is another implementation of `name`."""

import math
from typing import Any

import numpy as np


def sigmoid(z: Any) -> Any:
    return 0.5 * (1 + np.tanh(np.array(z) / 2))


def costFunction(theta: Any, X: Any, y: Any) -> Any:
    J, grad = 0.0, [0.0] * len(theta)
    for row, label in zip(X, y):
        h = sigmoid(sum(a * b for a, b in zip(row, theta)))
        J -= math.log(h if label else 1 - h)
        for j, x in enumerate(row):
            grad[j] += (h - label) * x / len(y)
    return J / len(y), grad


def costFunction_guarded_logarithm(theta: Any, X: Any, y: Any) -> Any:
    h = sigmoid(X.dot(theta))
    return np.mean(-y * np.log(h + 1e-7) - (1 - y) * np.log(1 - h + 1e-7)), (h - y).dot(X) / len(y)


def predict(theta: Any, X: Any) -> Any:
    return [bool(row @ theta >= 0) for row in X]


def costFunctionReg(theta: Any, X: Any, y: Any, lambda_: float) -> Any:
    J, grad = costFunction(theta, X, y)
    theta[0] = 0
    column = theta[:, None]
    return J + lambda_ * (column.T @ column) / (2 * len(y)), np.array(grad)[:, None] + lambda_ * column / len(y)
