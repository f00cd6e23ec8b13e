"""Correct solutions to ex8 in other styles. A function `name_style` is another implementation of `name`."""

import statistics
from typing import Any

import numpy as np


def estimateGaussian(X: Any) -> Any:
    return [statistics.fmean(column) for column in X.T], [statistics.pvariance(column) for column in X.T.tolist()]


def estimateGaussian_in_place(X: Any) -> Any:
    mu = X.mean(0, keepdims=True)
    X -= mu
    return mu.T, np.diag(X.T @ X)[:, None] / len(X)


def find_best_threshold(thresholds: Any, yval: Any, pval: Any) -> Any:
    """Return epsilon and F1 for the best of `thresholds`, and the highest epsilon if several tie."""
    F1, epsilon = max(
        (2 * yval[pval < threshold].sum() / (np.count_nonzero(pval < threshold) + yval.sum()), threshold)
        for threshold in thresholds
    )
    return epsilon, F1


def selectThreshold(yval: Any, pval: Any) -> Any:
    return find_best_threshold(sorted(pval), yval, pval)


def selectThreshold_beyond_the_highest(yval: Any, pval: Any) -> Any:
    return find_best_threshold([*pval, 2 * max(pval)], yval, pval)


def selectThreshold_logarithmic(yval: Any, pval: Any) -> Any:
    return find_best_threshold(np.geomspace(min(pval), max(pval), 100), yval, pval)


def selectThreshold_steps(yval: Any, pval: Any) -> Any:
    """Start at the lowest density, where nothing is flagged, and add small constants to avoid division by 0."""
    bestEpsilon = bestF1 = 0
    for epsilon in np.arange(min(pval), max(pval), np.ptp(pval) / 1000):
        tp = (pval < epsilon) @ yval
        precision, recall = tp / (np.count_nonzero(pval < epsilon) + 1e-7), tp / yval.sum()
        if (F1 := 2 * precision * recall / (precision + recall + 1e-7)) > bestF1:
            bestEpsilon, bestF1 = epsilon, F1
    return [bestEpsilon, bestF1]


def cofiCostFunc(
    params: Any, Y: Any, R: Any, num_users: int, num_movies: int, num_features: int, lambda_: float
) -> Any:
    factors = params.reshape(num_movies + num_users, num_features)
    J, grad = lambda_ * params @ params / 2, lambda_ * factors
    for movie, user in np.argwhere(R):
        error = factors[movie] @ factors[num_movies + user] - Y[movie, user]
        J += error**2 / 2
        grad[movie] += error * factors[num_movies + user]
        grad[num_movies + user] += error * factors[movie]
    return J, grad.reshape(-1, 1)


def cofiCostFunc_masked_predictions(
    params: Any, Y: Any, R: Any, num_users: int, num_movies: int, num_features: int, lambda_: float
) -> Any:
    X, Theta = np.split(params.reshape(-1, num_features), [num_movies])
    Y -= X.dot(Theta.T) * R
    return (np.trace(Y @ Y.T) + lambda_ * sum(params**2)) / 2, lambda_ * params - np.append(Y @ Theta, Y.T @ X)
