"""Alternative correct solutions for ex10. A function `name_style` is another implementation of `name`."""

import math
from itertools import combinations, product
from statistics import fmean
from typing import Any

import numpy as np


def pairwiseDistances(A: Any, B: Any) -> Any:
    return [[math.dist(a, b) for b in B] for a in A]


def pairwiseDistances_expanded(A: Any, B: Any) -> Any:
    return np.sqrt(np.maximum((A**2).sum(1)[:, None] + (B**2).sum(1) - 2 * A @ B.T, 0))


def singleLinkage(A: Any, B: Any) -> Any:
    return min(map(min, pairwiseDistances(A, B)))


def completeLinkage(A: Any, B: Any) -> Any:
    return max(map(max, pairwiseDistances(A, B)))


def averageLinkage(A: Any, B: Any) -> Any:
    return fmean(math.dist(a, b) for a, b in product(A, B))


def agglomerate(X: Any, K: int, method: str) -> Any:
    measure_linkage = {"single": singleLinkage, "complete": completeLinkage, "average": averageLinkage}[method]
    clusters, heights = [[i] for i in range(len(X))], []
    while len(clusters) > K:
        distance, a, b = min((measure_linkage(X[a], X[b]), a, b) for a, b in combinations(clusters, 2))
        clusters = [cluster for cluster in clusters if cluster not in (a, b)] + [a + b]
        heights.append(distance)
    return [label for i in range(len(X)) for label, cluster in enumerate(clusters, 1) if i in cluster], heights


def agglomerate_lance_williams(X: Any, K: int, method: str) -> Any:
    cluster_distances = np.array(pairwiseDistances(X, X)) + np.diag(np.full(len(X), np.inf))
    labels, heights = np.arange(len(X)), np.zeros((len(X) - K, 1))
    for merge_index in range(len(heights)):
        removed_index, kept_index = np.unravel_index(cluster_distances.argmin(), cluster_distances.shape)
        heights[merge_index], merged_rows = (
            cluster_distances[removed_index, kept_index],
            cluster_distances[[removed_index, kept_index]],
        )
        weighted_mean = np.average(merged_rows, 0, [np.sum(labels == removed_index), np.sum(labels == kept_index)])
        cluster_distances[kept_index] = cluster_distances[:, kept_index] = {
            "single": merged_rows.min(0),
            "complete": merged_rows.max(0),
            "average": weighted_mean,
        }[method]
        cluster_distances[kept_index, kept_index] = cluster_distances[removed_index] = cluster_distances[
            :, removed_index
        ] = np.inf
        labels[labels == removed_index] = kept_index
    return labels, heights


def gaussianDensity(X: Any, mu: Any, Sigma: Any) -> Any:
    cholesky_factor = np.linalg.cholesky(Sigma)
    whitened = np.linalg.solve(cholesky_factor, (X - mu).T)
    return np.prod(np.exp(-(whitened**2) / 2) / math.sqrt(2 * math.pi), axis=0) / cholesky_factor.diagonal().prod()


def mixtureLogLikelihood(X: Any, phi: Any, mu: Any, Sigma: Any) -> Any:
    return np.log(
        sum(
            mixing_weight * gaussianDensity(X, *gaussian_parameters)
            for mixing_weight, *gaussian_parameters in zip(phi, mu, Sigma)
        )
        + 1e-10
    ).sum()


def mixtureEStep(X: Any, phi: Any, mu: Any, Sigma: Any) -> Any:
    log_joint_densities = np.log(
        [
            mixing_weight * gaussianDensity(X, *gaussian_parameters)
            for mixing_weight, *gaussian_parameters in zip(phi, mu, Sigma)
        ]
    )
    return np.exp(log_joint_densities - np.logaddexp.reduce(log_joint_densities)).T


def mixtureEStep_guarded_division(X: Any, phi: Any, mu: Any, Sigma: Any) -> Any:
    rows = [[phi[k] * gaussianDensity(x[None], mu[k], Sigma[k])[0] for k in range(len(phi))] for x in X]
    return [np.array(row) / (sum(row) + 1e-12) for row in rows]


def mixtureMStep(X: Any, W: Any) -> Any:
    return (
        W.mean(0),
        [np.average(X, 0, column) for column in W.T],
        [np.cov(X.T, aweights=column, bias=True) for column in W.T],
    )


def factorEStep(X: Any, Lambda: Any, psi: Any) -> Any:
    V = np.linalg.inv(np.eye(Lambda.shape[1]) + Lambda.T / psi @ Lambda)
    return [V @ (Lambda.T / psi) @ x for x in X], V


def factorMStep(X: Any, Ez: Any, V: Any) -> Any:
    Lambda = np.linalg.solve(sum(np.outer(z, z) + V for z in Ez), Ez.T @ X).T
    return Lambda, np.mean((X - Ez @ Lambda.T) ** 2, axis=0) + np.sum(Lambda @ V * Lambda, axis=1)
