import numpy as np


def computeCost(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    """Measure how badly a straight line fits the examples.

        h_i = theta_0 + theta_1 * x_i, the line's prediction for example i
        J   = 1/(2m) * sum over i of (h_i - y_i)^2

    Parameters
    ----------
    X : shape (m, 2)
        One example per row. Column 0 is all ones, and column 1 holds the feature x.
    y : shape (m,)
        The values to predict.
    theta : shape (2,)
        The line's intercept and slope.

    Returns
    -------
    J : a number

    >>> float(computeCost(np.array([[1.0, 1.0], [1.0, 2.0]]), np.array([1.0, 5.0]), np.array([0.0, 1.0])))
    2.25
    """
    # YOUR CODE HERE
    raise NotImplementedError
