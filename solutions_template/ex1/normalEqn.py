import numpy as np


def normalEqn(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Find the theta of lowest cost directly, from the normal equations.

        (X^T X) theta = X^T y

    X^T is the transpose of X, and the products are matrix products. np.linalg can solve and invert.

    Parameters
    ----------
    X : shape (m, n)
        One example per row, with the column of ones already in front. m is more than n, and X^T X has an inverse.
    y : shape (m,)

    Returns
    -------
    theta : shape (n,)
    """
    # YOUR CODE HERE
    raise NotImplementedError
