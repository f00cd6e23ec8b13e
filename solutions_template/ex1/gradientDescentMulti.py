import numpy as np

from computeCostMulti import computeCostMulti


def gradientDescentMulti(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, alpha: float, num_iters: int
) -> tuple[np.ndarray, list[float]]:
    """Take exactly num_iters steps of gradient descent, with any number of features.

    One step is, for every j at once, with h_i = x_i . theta from the old theta:

        theta_j := theta_j - (alpha / m) * sum over i of (h_i - y_i) * X_ij

    Parameters
    ----------
    X : shape (m, n)
        One example per row, with the column of ones already in front. n is 2 or more, and can be more than m.
    y : shape (m,)
    theta : shape (n,), floats
        The initial value. Do not modify the caller's array.
    alpha : a number
    num_iters : an integer, 1 or more

    Returns
    -------
    theta : shape (n,)
    J_history : a list or array of num_iters numbers
        One cost from computeCostMulti per step: all taken just after their steps, or all just before.
    """
    # YOUR CODE HERE
    raise NotImplementedError
