import numpy as np


def factorMStep(X: np.ndarray, Ez: np.ndarray, V: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fit the loadings and the noise to the examples and their inferred factors.

        P      = (1/m) * sum over i of x_i Ez_i^T           (n by k)
        Q      = (1/m) * sum over i of (Ez_i Ez_i^T + V)    (k by k)
        Lambda = P Q^-1
        psi    = the diagonal of [(1/m) * sum over i of x_i x_i^T  -  Lambda P^T]

    x_i and Ez_i are row i of X and of Ez, written as column vectors, so their products are outer products.

    Parameters
    ----------
    X : shape (m, n)
        One example per row, already centred. m can be smaller than n.
    Ez : shape (m, k)
    V : shape (k, k)
        As factorEStep returns them. k can be 1.

    Returns
    -------
    Lambda : shape (n, k)
    psi : shape (n,)
    """
    # YOUR CODE HERE
    raise NotImplementedError
