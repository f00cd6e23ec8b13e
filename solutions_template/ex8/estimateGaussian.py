import numpy as np


def estimateGaussian(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fit a Gaussian to each feature: find its mean and its variance.

        mu_j     = (1/m) * sum over i of X_ij
        sigma2_j = (1/m) * sum over i of (X_ij - mu_j)^2

    The variance divides by m, not by m - 1.

    Parameters
    ----------
    X : shape (m, n)
        One example per row, with no column of ones. m can be smaller than n, and n can be 1.

    Returns
    -------
    mu : shape (n,)
    sigma2 : shape (n,)

    >>> estimateGaussian(np.array([[1.0, 10.0], [3.0, 20.0]]))
    (array([ 2., 15.]), array([ 1., 25.]))
    """
    # YOUR CODE HERE
    raise NotImplementedError
