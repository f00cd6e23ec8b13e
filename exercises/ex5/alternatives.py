"""Correct solutions to ex5 in other styles. A function `name_style` is another implementation of `name`."""

from typing import Any

import numpy as np

from . import utils


def linearRegCostFunction(X: Any, y: Any, theta: Any, lambda_: float = 0) -> Any:
    residuals = np.array([row.dot(theta) - target for row, target in zip(X, y)])
    theta[0] = 0
    J = (residuals.dot(residuals) + lambda_ * theta.dot(theta)) / 2 / len(y)
    return J, ((residuals.dot(X) + lambda_ * theta) / len(y))[:, None]


def solve_ridge_regression(X: Any, y: Any, lambda_: float) -> Any:
    return np.linalg.inv(X.T @ X + lambda_ * np.diag(np.arange(X.shape[1]) > 0)) @ X.T @ y


def compute_error(X: Any, y: Any, theta: Any) -> Any:
    return np.mean((X @ theta - y) ** 2) / 2


def learningCurve(X: Any, y: Any, Xval: Any, yval: Any, lambda_: float = 0) -> Any:
    error_train, error_val = [], []
    for training_size, _ in enumerate(y, 1):
        theta = utils.trainLinearReg(
            linearRegCostFunction, X[:training_size], y[:training_size], lambda_=lambda_, maxiter=50
        )
        error_train.append(compute_error(X[:training_size], y[:training_size], theta))
        error_val.append(compute_error(Xval, yval, theta))
    return error_train, error_val


def learningCurve_normal_equations(X: Any, y: Any, Xval: Any, yval: Any, lambda_: float) -> Any:
    thetas = {
        training_size: solve_ridge_regression(X[:training_size], y[:training_size], lambda_)
        for training_size in range(1, len(y) + 1)
    }
    error_train = [
        [compute_error(X[:training_size], y[:training_size], theta)] for training_size, theta in thetas.items()
    ]
    return error_train, [[compute_error(Xval, yval, theta)] for theta in thetas.values()]


def polyFeatures(X: Any, p: int) -> Any:
    return np.hstack([X ** (power + 1) for power in range(p)])


def polyFeatures_flat_only(X: Any, p: int) -> Any:
    return np.vander(X, p + 1, increasing=True)[:, 1:]


def validationCurve(X: Any, y: Any, Xval: Any, yval: Any) -> Any:
    lambda_vec = np.array([0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10])
    thetas = [solve_ridge_regression(X, y, lambda_) for lambda_ in lambda_vec]
    error_train = [compute_error(X, y, theta) for theta in thetas]
    return lambda_vec, error_train, [compute_error(Xval, yval, theta) for theta in thetas]
