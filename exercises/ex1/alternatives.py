"""Correct solutions to ex1 in other styles. A function `name_style` is another implementation of `name`."""

from typing import Any

import numpy as np


def warmUpExercise() -> Any:
    return [[int(i == j) for j in range(5)] for i in range(5)]


def computeCost(X: Any, y: Any, theta: Any) -> Any:
    intercept, slope = theta
    return sum((intercept + slope * x - target) ** 2 for (_, x), target in zip(X, y)) / 2 / len(y)


def gradientDescent(X: Any, y: Any, theta: Any, alpha: float, num_iters: int) -> Any:
    history = np.zeros((num_iters, 1))
    for step in range(num_iters):
        errors = theta[0] + theta[1] * X[:, 1] - y
        theta[0] -= alpha * errors.mean()
        theta[1] -= alpha * (errors * X[:, 1]).mean()
        history[step] = computeCost(X, y, theta)
    return theta, history


def gradientDescent_cost_before_step(X: Any, y: Any, theta: Any, alpha: float, num_iters: int) -> Any:
    history = []
    for _ in range(num_iters):
        history.append(computeCost(X, y, theta))
        theta = theta - alpha * (X.dot(theta) - y).dot(X) / len(y)
    return list(theta), history


def featureNormalize(X: Any) -> Any:
    means, deviations = [], []
    for column in X.T:
        means.append(column.mean())
        deviations.append(column.std(ddof=1))
        column[:] = (column - means[-1]) / deviations[-1]
    return X, means, deviations


def featureNormalize_guarded_rows(X: Any) -> Any:
    mu, sigma = X.mean(0, keepdims=True), X.std(0, keepdims=True)
    return (X - mu) / (sigma + 1e-8), mu, sigma


def computeCostMulti(X: Any, y: Any, theta: Any) -> Any:
    column = X @ theta[:, None] - y[:, None]
    return column.T @ column / (2 * len(y))


def gradientDescentMulti(X: Any, y: Any, theta: Any, alpha: float, num_iters: int) -> Any:
    column, history = theta[:, None], []
    for _ in range(num_iters):
        column = column - alpha * X.T @ (X @ column - y[:, None]) / len(y)
        history.append(computeCostMulti(X, y, column[:, 0]))
    return column, history


def normalEqn(X: Any, y: Any) -> Any:
    return np.linalg.pinv(X.T.dot(X)).dot(X.T).dot(y)


def normalEqn_least_squares(X: Any, y: Any) -> Any:
    return np.linalg.lstsq(X, y[:, None], rcond=None)[0]
