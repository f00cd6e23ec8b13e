import numpy as np


def computeCostMulti(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    """Compute the cost of linear regression with any number of features.

        h_i = x_i . theta, where x_i is row i of X
        J   = 1/(2m) * sum over i of (h_i - y_i)^2

    Parameters
    ----------
    X : shape (m, n)
        One example per row, with the column of ones already in front. n is 2 or more, and can be more than m.
    y : shape (m,)
    theta : shape (n,)

    Returns
    -------
    J : a number
    """
    # YOUR CODE HERE
    raise NotImplementedError
