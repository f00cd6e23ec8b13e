"""Alternative correct solutions for ex9. A function `name_style` is another implementation of `name`."""

import math
from typing import Any

import numpy as np


def rSquared(y: Any, predictions: Any) -> Any:
    return 1 - sum((target - prediction) ** 2 for target, prediction in zip(y, predictions)) / len(y) / np.var(y)


def lmsEpoch(theta: Any, X: Any, y: Any, alpha: float, order: Any) -> Any:
    for row, target in zip(X[order], y[order]):
        error = sum(row * theta) - target
        for j in range(len(theta)):
            theta[j] -= alpha * error * row[j]
    return theta


def localWeights(query: Any, X: Any, tau: float) -> Any:
    return [math.exp(-0.5 * (math.dist(row[1:], query[1:]) / tau) ** 2) for row in X]


def localWeights_expanded_square(query: Any, X: Any, tau: float) -> Any:
    return np.exp((2 * X @ query - (X * X).sum(axis=1) - query @ query) / 2 / tau / tau)


def localRegression(queries: Any, X: Any, y: Any, tau: float) -> Any:
    weight_matrices = [np.diag(localWeights(query, X, tau)) for query in queries]
    return [query @ np.linalg.pinv(X.T @ W @ X) @ X.T @ W @ y for query, W in zip(queries, weight_matrices)]


def localRegression_least_squares(queries: Any, X: Any, y: Any, tau: float) -> Any:
    predictions = np.empty((len(queries), 1))
    for i, query in enumerate(queries):
        sqrt_weights = np.sqrt(localWeights(query, X, tau))
        predictions[i] = query @ np.linalg.lstsq(sqrt_weights[:, None] * X, sqrt_weights * y, rcond=None)[0]
    return predictions


def logisticHessian(theta: Any, X: Any) -> Any:
    return np.mean([np.outer(row, row) / (2 + 2 * math.cosh(row @ theta)) for row in X], axis=0)


def newtonsMethod(theta: Any, X: Any, y: Any, num_iters: int) -> Any:
    for _ in range(num_iters):
        negative_gradient = np.mean(
            [(label - 1 / (1 + math.exp(-row @ theta))) * row for row, label in zip(X, y)], axis=0
        )
        theta += np.linalg.pinv(logisticHessian(theta, X)) @ negative_gradient
    return theta


def newtonsMethod_reweighted_least_squares(theta: Any, X: Any, y: Any, num_iters: int) -> Any:
    for _ in range(num_iters):
        h = 1 / (1 + np.exp(-X @ theta))
        W = np.diag(h * (1 - h))
        theta = np.linalg.inv(X.T @ W @ X) @ X.T @ (W @ X @ theta + y - h)
    return theta[:, None]


def perceptronEpoch(theta: Any, X: Any, y: Any, alpha: float, order: Any) -> Any:
    misclassified_indices = []
    for i in order:
        if (np.dot(theta, X[i]) < 0) == bool(y[i]):
            theta += alpha * X[i] if y[i] else -alpha * X[i]
            misclassified_indices.append(i)
    return list(theta), len(misclassified_indices)


def softmax(Z: Any) -> Any:
    return np.exp(Z - np.logaddexp.reduce(Z, axis=1)[:, None])


def softmax_in_place(Z: Any) -> Any:
    for row in Z:
        row[:] = [math.exp(score) for score in row - max(row)]
        row /= sum(row)
    return Z


def softmaxCost(Theta: Any, X: Any, y: Any) -> Any:
    J, grad = 0.0, np.zeros_like(Theta)
    for row, label in zip(X, y):
        p = softmax((Theta @ row)[None, :])[0]
        J -= math.log(p[label])
        p[label] -= 1
        grad += np.outer(p, row)
    return J / len(y), grad / len(y)


def softmaxCost_guarded_logarithm(Theta: Any, X: Any, y: Any) -> Any:
    P = softmax(X @ Theta.T).T
    Y = np.arange(len(Theta))[:, None] == y
    return -np.log(P[Y] + 1e-7).mean(), (P - Y) @ X / len(y)
