import numpy as np


def gaussianDensity(X: np.ndarray, mu: np.ndarray, Sigma: np.ndarray) -> np.ndarray:
    """Evaluate the density of a multivariate Gaussian at each example.

        q_i = (x_i - mu)^T Sigma^-1 (x_i - mu)
        p_i = exp(-q_i / 2) / sqrt((2 pi)^n * det(Sigma))

    Sigma^-1 is the matrix inverse. np.linalg has inv, solve and det.

    Parameters
    ----------
    X : shape (m, n)
        One example per row. m and n can be 1.
    mu : shape (n,)
        The mean.
    Sigma : shape (n, n)
        The covariance matrix: symmetric and positive definite, so it has an inverse.

    Returns
    -------
    p : shape (m,)

    >>> gaussianDensity(np.array([[0.0, 0], [1, 1], [1, -1]]), np.zeros(2), np.array([[2.0, 1], [1, 2]])).round(3)
    array([0.092, 0.066, 0.034])
    """
    # YOUR CODE HERE
    raise NotImplementedError
