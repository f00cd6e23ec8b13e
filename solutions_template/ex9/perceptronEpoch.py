import numpy as np


def perceptronEpoch(
    theta: np.ndarray, X: np.ndarray, y: np.ndarray, alpha: float, order: np.ndarray
) -> tuple[np.ndarray, int]:
    """Run one epoch of the perceptron, and count the examples that it misclassifies during the epoch.

    Visit the examples order[0], order[1], ... in turn. At example i:

        h      = 1 if x_i . theta >= 0, and 0 otherwise
        theta := theta + alpha * (y_i - h) * x_i

    A score of exactly 0 predicts 1. A correct prediction changes nothing.

    Parameters
    ----------
    theta : shape (n,)
        The initial parameters.
    X : shape (m, n)
        One example per row, and the first column is already all ones.
    y : shape (m,)
        Each label is 0.0 or 1.0.
    alpha : a number
        The learning rate.
    order : shape (m,)
        The integers 0 to m - 1, already shuffled.

    Returns
    -------
    theta : shape (n,)
        The parameters at the end of the epoch.
    errors : an integer
        How many times h differed from y_i, at the moment when the example was visited.
    """
    # YOUR CODE HERE
    raise NotImplementedError
