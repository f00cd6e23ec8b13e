import numpy as np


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
    # YOUR CODE HERE
    raise NotImplementedError
