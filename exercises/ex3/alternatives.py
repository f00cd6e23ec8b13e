"""Correct solutions to ex3 in other styles. A function `name_style` is another implementation of `name`."""

from typing import Any

import numpy as np

from . import utils


def lrCostFunction(theta: Any, X: Any, y: Any, lambda_: float) -> Any:
    h = utils.sigmoid(X.dot(theta))
    theta[0] = 0
    J = -np.log(np.where(y, h, 1 - h)).sum() + lambda_ / 2 * np.sum(np.square(theta))
    return J / y.size, (X.T.dot(h - y) + lambda_ * theta) / y.size


def lrCostFunction_guarded_columns(theta: Any, X: Any, y: Any, lambda_: float) -> Any:
    theta, y = theta[:, None], y[:, None] * 1.0
    h = utils.sigmoid(X @ theta)
    J = lambda_ / 2 * theta[1:].T @ theta[1:] - y.T @ np.log(h + 1e-7) - (1 - y).T @ np.log(1 - h + 1e-7)
    return J / len(y), (X.T @ (h - y) + lambda_ * np.vstack([[0], theta[1:]])) / len(y)


def oneVsAll(X: Any, y: Any, num_labels: int, lambda_: float, method: str = "CG", limit_option: str = "maxiter") -> Any:
    from scipy.optimize import minimize

    X = np.c_[np.ones(len(X)), X]
    initial_theta = np.zeros(X.shape[1])
    return [
        minimize(lrCostFunction, initial_theta, (X, y == c, lambda_), method, jac=True, options={limit_option: 50}).x
        for c in range(num_labels)
    ]


def oneVsAll_truncated_newton(
    X: Any, y: Any, num_labels: int, lambda_: float, train_classifiers: Any = oneVsAll
) -> Any:
    return np.array(train_classifiers(X, y, num_labels, lambda_, "TNC", "maxfun"))


def predictOneVsAll(all_theta: Any, X: Any) -> Any:
    probabilities = [[utils.sigmoid(theta[0] + theta[1:] @ x) for theta in all_theta] for x in X]
    return [row.index(max(row)) for row in probabilities]


def predict(Theta1: Any, Theta2: Any, X: Any) -> Any:
    activations = X.reshape(-1, X.shape[-1]).T
    for Theta in (Theta1, Theta2):
        activations = utils.sigmoid(Theta[:, :1] + Theta[:, 1:] @ activations)
    return np.argmax(activations, axis=0).astype(float)[:, None]
