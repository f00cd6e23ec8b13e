"""Correct solutions to ex4 in other styles. A function `name_style` is another implementation of `name`."""

from typing import Any

import numpy as np

from . import utils


def sigmoidGradient(z: Any) -> Any:
    return np.exp(-z) / (1 + np.exp(-z)) ** 2


def nnCostFunction(
    params: Any, input_size: int, hidden_size: int, label_count: int, X: Any, y: Any, lambda_: float
) -> Any:
    Theta1 = params[: hidden_size * (input_size + 1)].reshape(hidden_size, -1)
    Theta2 = params[hidden_size * (input_size + 1) :].reshape(label_count, -1)
    J, Delta1, Delta2 = 0.0, np.zeros_like(Theta1), np.zeros_like(Theta2)
    for x, label in zip(X, y):
        a1 = np.r_[1, x]
        a2 = np.r_[1, utils.sigmoid(Theta1 @ a1)]
        error = utils.sigmoid(Theta2 @ a2)
        error[label] -= 1
        J -= np.log(1 - abs(error) + 1e-8).sum()
        Delta2 += np.outer(error, a2)
        Delta1 += np.outer((Theta2.T @ error)[1:] * sigmoidGradient(Theta1 @ a1), a1)
    Theta1[:, 0] = Theta2[:, 0] = 0  # These are views, so this zeroes the biases in params too.
    grad = np.array([*Delta1.flat, *Delta2.flat]) + lambda_ * params
    return (J + lambda_ / 2 * params @ params) / len(y), grad[:, None] / len(y)
