"""The reference solutions to ex7. The stubs take their signatures and docstrings from here."""

import numpy as np


def findClosestCentroids(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Assign each example to the centroid that is closest to it.

        idx_i = the k that makes ||x_i - centroid_k||^2 smallest

    ||v||^2 is the sum of the squares of v's entries. No example is tested that has two centroids equally close.

    Parameters
    ----------
    X : shape (m, n)
        One example per row. m and n can be 1, and coordinates can be in the thousands.
    centroids : shape (K, n)
        One centroid per row. K can be 1, or more than m.

    Returns
    -------
    idx : integers, shape (m,)
        Row indices of centroids, from 0 to K - 1.

    >>> findClosestCentroids(np.array([[9.0, 1], [1, 1], [6, 0]]), np.array([[0.0, 0], [10, 0]])).tolist()
    [1, 0, 1]
    """
    differences = X[:, None] - centroids
    distances = np.sum(differences**2, axis=2)
    idx: np.ndarray = np.argmin(distances, axis=1)
    return idx


def computeCentroids(X: np.ndarray, idx: np.ndarray, K: int) -> np.ndarray:
    """Move each centroid to the mean of the examples that are assigned to it.

        centroid_k = (sum of the x_i with idx_i = k) / (the number of them)

    Parameters
    ----------
    X : shape (m, n)
        One example per row. n can be 1.
    idx : integers, shape (m,)
        The centroid of each example, from 0 to K - 1. Every centroid has at least one example, and may have only one.
    K : an integer
        The number of centroids. It can be 1.

    Returns
    -------
    centroids : shape (K, n)
        Row k is centroid k.

    >>> computeCentroids(np.array([[9.0, 1], [1, 1], [6, 0]]), np.array([1, 0, 1]), 2).tolist()
    [[1.0, 1.0], [7.5, 0.5]]
    """
    centroids = np.zeros((K, X.shape[1]))
    for k in range(K):
        members = X[idx == k]
        centroids[k] = members.sum(axis=0) / len(members)
    return centroids


def pca(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find the principal components of X: the eigenvectors of its covariance matrix.

        Sigma = (1/m) * X^T X

    Divide by m, not by m - 1. np.linalg.svd finds the eigenvectors and eigenvalues of such a matrix, largest first;
    see its documentation for its three return values.

    Parameters
    ----------
    X : shape (m, n)
        One example per row. Every column already has mean 0. Use X as it is: do not scale it.

    Returns
    -------
    U : shape (n, n)
        Column j is the eigenvector for S[j], with length 1. Either sign of a column is correct.
    S : shape (n,)
        The eigenvalues, from largest to smallest. S[j] is the variance of the examples along column j of U.

    >>> U, S = pca(np.array([[3.0, 4], [-3, -4]]))
    >>> abs(U[:, 0]).round(6).tolist(), S.round(6).tolist()
    ([0.6, 0.8], [25.0, 0.0])
    """
    m, n = X.shape
    Sigma = X.T @ X / m
    U, S, Vh = np.linalg.svd(Sigma)
    return U, S


def projectData(X: np.ndarray, U: np.ndarray, K: int) -> np.ndarray:
    """Describe each example by K numbers: its coordinates along the first K principal components.

        Z_ij = x_i . u_j, for j from 0 to K - 1, where u_j is column j of U

    Parameters
    ----------
    X : shape (m, n)
        One example per row; m can be 1. These need not be the examples that U came from, so their mean need not be 0.
        Use X as it is: do not centre or scale it.
    U : shape (n, n)
        The components, one per column, as pca returns them.
    K : an integer
        How many components to keep, from 1 to n - 1.

    Returns
    -------
    Z : shape (m, K)

    >>> projectData(np.array([[3.0, 4], [5, 0]]), np.array([[0.6, -0.8], [0.8, 0.6]]), 1).round(6).tolist()
    [[5.0], [3.0]]
    """
    Z: np.ndarray = X @ U[:, :K]
    return Z


def recoverData(Z: np.ndarray, U: np.ndarray, K: int) -> np.ndarray:
    """Turn projected examples back into n features each, as nearly as K components allow.

        row i of X_rec = sum over j from 0 to K - 1 of Z_ij * u_j, where u_j is column j of U

    Parameters
    ----------
    Z : shape (m, K)
        One projected example per row; m can be 1.
    U : shape (n, n)
        The components, one per column, as pca returns them.
    K : an integer
        How many components were kept, from 1 to n - 1. It is also the number of columns of Z.

    Returns
    -------
    X_rec : shape (m, n)

    >>> recoverData(np.array([[5.0], [3]]), np.array([[0.6, -0.8], [0.8, 0.6]]), 1).round(6).tolist()
    [[3.0, 4.0], [1.8, 2.4]]
    """
    X_rec: np.ndarray = Z @ U[:, :K].T
    return X_rec
