import numpy as np

from logisticHessian import logisticHessian


def newtonsMethod(theta: np.ndarray, X: np.ndarray, y: np.ndarray, num_iters: int) -> np.ndarray:
    """Fit logistic regression by taking exactly num_iters steps of Newton's method.

    Each step recomputes h, the gradient and H at the current theta:

        h_i    = 1 / (1 + e^(-x_i . theta))
        grad_j = (1/m) * sum over i of (h_i - y_i) * X_ij
        H      = logisticHessian(theta, X)
        theta := theta - H^(-1) grad

    There is no learning rate. H is always invertible.

    Parameters
    ----------
    theta : shape (n,)
        The initial parameters.
    X : shape (m, n)
        One example per row, and the first column is already all ones.
    y : shape (m,)
        Each label is 0.0 or 1.0.
    num_iters : an integer, 1 or more

    Returns
    -------
    theta : shape (n,)
        The parameters after the last step.
    """
    # YOUR CODE HERE
    raise NotImplementedError
