import numpy as np


def logisticHessian(theta: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Compute the Hessian of the cost of logistic regression: the matrix of its second derivatives.

        h_i  = 1 / (1 + e^(-x_i . theta))
        H_jk = (1/m) * sum over i of h_i * (1 - h_i) * X_ij * X_ik

    The second derivatives do not depend on the labels, so there is no y.

    Parameters
    ----------
    theta : shape (n,)
    X : shape (m, n)
        One example per row, and the first column is already all ones. m can be smaller than n.

    Returns
    -------
    H : shape (n, n)
    """
    # YOUR CODE HERE
    raise NotImplementedError
