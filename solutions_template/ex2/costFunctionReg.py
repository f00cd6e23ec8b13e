import numpy as np

from sigmoid import sigmoid


def costFunctionReg(theta: np.ndarray, X: np.ndarray, y: np.ndarray, lambda_: float) -> tuple[float, np.ndarray]:
    """Compute the cost and gradient of costFunction, with a penalty on large weights.

        J      = the unregularized cost + lambda_ / (2m) * sum over j >= 1 of theta_j^2
        grad_j = the unregularized grad_j + (lambda_ / m) * theta_j, for j >= 1

    The intercept, theta[0], is not penalised: grad[0] is the same as without a penalty.

    Parameters
    ----------
    theta : shape (n,)
    X : shape (m, n)
        One example per row, with the column of ones already in front.
    y : shape (m,)
        Each label is 0.0 or 1.0.
    lambda_ : a number
        The strength of the penalty. It can be 0.

    Returns
    -------
    J : a number
    grad : shape (n,)
    """
    # YOUR CODE HERE
    raise NotImplementedError
