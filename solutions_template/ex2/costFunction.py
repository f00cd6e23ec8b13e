import numpy as np

from sigmoid import sigmoid


def costFunction(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    """Compute the cost of logistic regression, and its gradient.

        h_i    = sigmoid(x_i . theta), where x_i is row i of X
        J      = -(1/m) * sum over i of [y_i * log(h_i) + (1 - y_i) * log(1 - h_i)]
        grad_j = (1/m) * sum over i of (h_i - y_i) * X_ij

    The two are scored separately, so you can return zeros for grad while you work on J.

    Parameters
    ----------
    theta : shape (n,)
    X : shape (m, n)
        One example per row, with the column of ones already in front. m can be smaller than n.
    y : shape (m,)
        Each label is 0.0 or 1.0. They can all be the same.

    Returns
    -------
    J : a number
    grad : shape (n,)
    """
    # YOUR CODE HERE
    raise NotImplementedError
