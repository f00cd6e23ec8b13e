"""Correct solutions to ex7 in other styles. A function `name_style` is another implementation of `name`."""

import math
from typing import Any

import numpy as np


def findClosestCentroids(X: Any, centroids: Any) -> Any:
    return [min(range(len(centroids)), key=lambda k: math.dist(x, centroids[k])) for x in X]  # noqa: B023


def findClosestCentroids_large_initial_distance(X: Any, centroids: Any) -> Any:
    idx = np.zeros((len(X), 1))
    for i, x in enumerate(X):
        min_distance = 9_999_999
        for k, centroid in enumerate(centroids):
            if (distance := (x - centroid) @ (x - centroid)) <= min_distance:
                min_distance, idx[i] = distance, k
    return idx


def findClosestCentroids_expanded_in_single_precision(X: Any, centroids: Any) -> Any:
    X, centroids = X.astype(np.float32), centroids.astype(np.float32)
    return ((centroids**2).sum(1) - 2 * X @ centroids.T).argmin(1)


def findClosestCentroids_by_equality(X: Any, centroids: Any) -> Any:
    distances = np.array([np.linalg.norm(X - centroid, axis=1) for centroid in centroids]).T
    return np.where(distances == distances.min(1, keepdims=True))[1]


def computeCentroids(X: Any, idx: Any, K: int) -> Any:
    cluster_sums, cluster_sizes = [0] * K, [0] * K
    for x, k in zip(X, idx):
        cluster_sums[k] += x
        cluster_sizes[k] += 1
    return [cluster_sum / cluster_size for cluster_sum, cluster_size in zip(cluster_sums, cluster_sizes)]


def computeCentroids_one_hot(X: Any, idx: Any, K: int) -> Any:
    membership = np.eye(K)[idx]
    return membership.T @ X / (membership.sum(0)[:, None] + 1e-8)


def pca(X: Any) -> Any:
    eigenvalues, eigenvectors = np.linalg.eigh(np.cov(X, rowvar=False, bias=True))
    return eigenvectors[:, ::-1], eigenvalues[::-1].tolist()


def pca_from_the_data(X: Any) -> Any:
    X -= X.mean(0)
    _, singular_values, Vh = np.linalg.svd(X, full_matrices=False)
    return -Vh.T, singular_values[:, None] ** 2 / len(X)


def pca_sorted_eig(X: Any) -> Any:
    eigenvalues, eigenvectors = np.linalg.eig(sum(np.outer(x, x) for x in X) / len(X))
    descending_order = np.argsort(-eigenvalues)
    return eigenvectors[:, descending_order], eigenvalues[descending_order]


def projectData(X: Any, U: Any, K: int) -> Any:
    return [[x.dot(U[:, j]) for j in range(K)] for x in X]


def projectData_least_squares(X: Any, U: Any, K: int) -> Any:
    return np.linalg.lstsq(U[:, :K], X.T, rcond=None)[0].T.squeeze()


def recoverData(Z: Any, U: Any, K: int) -> Any:
    return [sum(z[j] * U[:, j] for j in range(K)) for z in Z]


def recoverData_by_the_inverse(Z: Any, U: Any, K: int) -> Any:
    return Z @ np.linalg.inv(U)[:K]
