import numpy as np

import utils


def lrCostFunction(theta: np.ndarray, X: np.ndarray, y: np.ndarray, lambda_: float) -> tuple[float, np.ndarray]:
    """Compute the cost and gradient of regularised logistic regression.

        h    = utils.sigmoid of each example's score, x_i . theta
        J    = the mean of -y_i * log(h_i) - (1 - y_i) * log(1 - h_i),
               plus lambda_ / (2m) * sum over j >= 1 of theta_j^2
        grad = the mean of (h_i - y_i) * x_i, plus (lambda_ / m) * theta_j in each entry j >= 1

    theta[0] is not penalised. Training calls this hundreds of times, so prefer matrix products to loops.

    Parameters
    ----------
    theta : shape (n,)
    X : shape (m, n)
        One example per row. Its first column is already the ones. There can be fewer rows than columns.
    y : shape (m,)
        0 and 1, or False and True. NumPy will not negate booleans, so convert them to numbers first.
    lambda_ : a number, 0 or more

    Returns
    -------
    J : a number
    grad : shape (n,)
    """
    # YOUR CODE HERE
    raise NotImplementedError
