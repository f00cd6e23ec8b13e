"""Helpers provided for ex5."""

from collections.abc import Callable
from typing import Any

import numpy as np


def trainLinearReg(
    linearRegCostFunction: Callable[..., Any], X: np.ndarray, y: np.ndarray, lambda_: float = 0.0, maxiter: int = 200
) -> np.ndarray:
    """Return the theta, of shape (n,), that minimises your linearRegCostFunction(X, y, theta, lambda_).

    This is Newton's method from zeros, which lands on the minimum of a quadratic cost in one step. It goes by your
    gradient alone. If that is wrong then so is theta, and if it is zero or unusable then theta stays at zeros.
    """
    if not callable(linearRegCostFunction):
        raise TypeError("trainLinearReg takes the function linearRegCostFunction itself first, then X, y and lambda_")
    if np.ndim(X) != 2:
        raise ValueError(f"trainLinearReg needs X as a matrix with one example per row, not of shape {np.shape(X)}")
    n = np.shape(X)[1]

    def gradient(theta: np.ndarray) -> np.ndarray:
        grad = np.asarray(linearRegCostFunction(X, y, theta.copy(), lambda_)[1], dtype=float).ravel()
        return grad if grad.size == n and np.isfinite(grad).all() else np.zeros(n)

    theta = np.zeros(n)
    slope = gradient(theta)
    start = abs(slope).max()
    # The gradient is linear in theta, so a probe of any length gives the curvature. A long one loses least to rounding.
    reach = min(1 + start, 1e50)
    curvature = np.array([gradient(probe) - slope for probe in reach * np.eye(n)]).T / reach
    scale = np.sqrt(curvature.diagonal().clip(1))  # Keeps huge features from drowning out the others.
    curvature /= np.outer(scale, scale)
    for _ in range(maxiter):
        before = abs(slope).max()
        theta = theta - np.linalg.lstsq(curvature, slope / scale, rcond=1e-13)[0] / scale
        slope = gradient(theta)
        if not 1e-12 * start < abs(slope).max() < before / 10:
            break
    return theta


def featureNormalize(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return X_norm, mu, sigma, where mu and sigma are the columns' means and standard deviations (divisor m - 1).

    Scale other examples with the same mu and sigma. A constant column gets a sigma of 1, and so becomes zeros.
    """
    mu, sigma = np.mean(X, axis=0), np.std(X, axis=0, ddof=1)
    sigma = np.where(np.ptp(X, axis=0) == 0, 1, sigma)
    return (X - mu) / sigma, mu, sigma
