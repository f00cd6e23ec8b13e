import numpy as np


def lmsEpoch(theta: np.ndarray, X: np.ndarray, y: np.ndarray, alpha: float, order: np.ndarray) -> np.ndarray:
    """Run one epoch of stochastic gradient descent for linear regression: the least mean squares (LMS) rule.

    Visit the examples order[0], order[1], ... in turn. At example i, whose features x_i are row i of X:

        theta := theta + alpha * (y_i - x_i . theta) * x_i

    Each update starts from the result of the one before. Nothing is divided by m.

    Parameters
    ----------
    theta : shape (n,)
        The initial parameters.
    X : shape (m, n)
        One example per row, and the first column is already all ones.
    y : shape (m,)
    alpha : a number
        The learning rate.
    order : shape (m,)
        The integers 0 to m - 1, already shuffled.

    Returns
    -------
    theta : shape (n,)
        The parameters after the last update.
    """
    # YOUR CODE HERE
    raise NotImplementedError
