"""Helpers provided for ex7. None of the graded functions needs them."""

from collections.abc import Callable

import numpy as np


def featureNormalize(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return X_norm, mu, sigma: each column less its mean mu, over its standard deviation sigma (divisor m - 1).

    A column that never varies becomes zeros, and its sigma is given as 1.
    """
    mu = np.mean(X, axis=0)
    sigma = np.where(np.ptp(X, axis=0) > 0, np.std(X, axis=0, ddof=1), 1)
    return (X - mu) / sigma, mu, sigma


def runkMeans(
    X: np.ndarray,
    centroids: np.ndarray,
    findClosestCentroids: Callable[[np.ndarray, np.ndarray], np.ndarray],
    computeCentroids: Callable[[np.ndarray, np.ndarray, int], np.ndarray],
    max_iters: int = 10,
) -> tuple[np.ndarray, np.ndarray]:
    """Run max_iters rounds of k-means with your two functions. Return the centroids and the last round's idx.

    A centroid that wins no example stays where it is, so computeCentroids is never asked for the mean of nothing.
    """
    if max_iters < 1:
        raise ValueError(f"max_iters must be at least 1, not {max_iters}")
    centroids = np.array(centroids, dtype=float)
    for _ in range(max_iters):
        idx = np.ravel(findClosestCentroids(X.copy(), centroids.copy())).astype(int)
        used, renumbered = np.unique(idx, return_inverse=True)
        centroids[used] = np.reshape(computeCentroids(X.copy(), renumbered, len(used)), (len(used), -1))
    return centroids, idx
