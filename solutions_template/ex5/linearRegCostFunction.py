import numpy as np


def linearRegCostFunction(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, lambda_: float = 0.0
) -> tuple[float, np.ndarray]:
    """Compute the cost of linear regression with a penalty on large weights, and its gradient.

        h_i    = x_i . theta, where x_i is row i of X
        J      = 1/(2m) * sum over i of (h_i - y_i)^2  +  lambda_/(2m) * sum over j >= 1 of theta_j^2
        grad_j = (1/m) * sum over i of (h_i - y_i) * X_ij  +  (lambda_/m) * theta_j

    The intercept, theta[0], is not penalised: grad[0] has no lambda_ term. J and grad are scored separately, so you
    can return zeros for grad while you work on J.

    Parameters
    ----------
    X : shape (m, n)
        One example per row, with the column of ones already in front. m can be smaller than n, and can be 1.
    y : shape (m,)
    theta : shape (n,)
    lambda_ : a number
        The strength of the penalty. It can be 0.

    Returns
    -------
    J : a number
    grad : shape (n,)
    """
    # YOUR CODE HERE
    raise NotImplementedError
