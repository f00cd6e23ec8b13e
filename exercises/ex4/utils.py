"""Provided for ex4: `import utils`."""

from collections.abc import Callable
from typing import Any

import numpy as np


def sigmoid(z: np.ndarray) -> np.ndarray:
    """The logistic function of a number, or of every entry of an array."""
    return 1.0 / (1.0 + np.exp(np.negative(z)))


def debugInitializeWeights(fan_out: int, fan_in: int) -> np.ndarray:
    """Small weights of shape (fan_out, fan_in + 1) that are the same on every call."""
    return np.sin(1 + np.arange(fan_out * (fan_in + 1))).reshape(fan_in + 1, fan_out).T / 10


def computeNumericalGradient(J: Callable[[np.ndarray], Any], theta: np.ndarray, e: float = 1e-4) -> np.ndarray:
    """Estimate a gradient by moving each entry of theta by e either way. J(theta) returns (cost, gradient)."""
    slopes = np.zeros(theta.size)
    for i in range(theta.size):
        nudge = e * (np.arange(theta.size) == i)
        slopes[i] = np.squeeze(J(theta + nudge)[0] - J(theta - nudge)[0]) / (2 * e)
    return slopes


def checkNNGradients(nnCostFunction: Callable[..., Any], lambda_: float = 0.0, verbose: bool = True) -> float:
    """Compare your gradient with the slope of your own cost on a tiny network, and return their relative difference."""
    inputs, hidden, labels, m = 3, 5, 3, 5
    params = np.append(debugInitializeWeights(hidden, inputs), debugInitializeWeights(labels, hidden))
    X, y = debugInitializeWeights(m, inputs - 1), np.arange(1, m + 1) % labels

    def cost(params: np.ndarray) -> Any:
        return nnCostFunction(params.copy(), inputs, hidden, labels, X, y, lambda_)

    estimate, yours = computeNumericalGradient(cost, params), np.ravel(cost(params)[1])
    difference = float(np.linalg.norm(estimate - yours) / np.linalg.norm(estimate + yours))
    if verbose:
        print(f"{'estimate':>12} {'yours':>12}", *(f"{a:12.8f} {b:12.8f}" for a, b in zip(estimate, yours)), sep="\n")
        print(f"Relative difference: {difference:.1e}. It should be below 1e-9.")
    return difference
