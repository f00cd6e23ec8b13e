import numpy as np

from computeCost import computeCost


def gradientDescent(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, alpha: float, num_iters: int
) -> tuple[np.ndarray, list[float]]:
    """Fit a straight line by taking exactly num_iters steps of gradient descent on its cost.

    One step is, for j = 0 and j = 1:

        theta_j := theta_j - (alpha / m) * sum over i of (h_i - y_i) * X_ij

    Here h_i is the prediction for example i, as in computeCost(X, y, theta). The update is simultaneous: both new
    entries come from the predictions of the old theta.

    Parameters
    ----------
    X : shape (m, 2)
        One example per row. Column 0 is all ones, and column 1 holds the feature.
    y : shape (m,)
    theta : shape (2,), floats
        The initial value. Do not modify the caller's array.
    alpha : a number
        The learning rate.
    num_iters : an integer, 1 or more

    Returns
    -------
    theta : shape (2,)
        The value after the last step.
    J_history : a list or array of num_iters numbers
        One cost per step, taken just after the step. Taking every one just before its step is accepted too.
    """
    # YOUR CODE HERE
    raise NotImplementedError
