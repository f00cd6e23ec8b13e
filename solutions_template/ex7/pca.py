import numpy as np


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
    # YOUR CODE HERE
    raise NotImplementedError
