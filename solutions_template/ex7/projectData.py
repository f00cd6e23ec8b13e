import numpy as np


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
    # YOUR CODE HERE
    raise NotImplementedError
