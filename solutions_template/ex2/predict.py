import numpy as np

from sigmoid import sigmoid


def predict(theta: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Label each example 1 if its probability is 0.5 or more, and 0 otherwise.

    The probability of example i is sigmoid(x_i . theta). A probability of exactly 0.5 gets the label 1.

    Parameters
    ----------
    theta : shape (n,)
    X : shape (m, n)
        One example per row, with the column of ones already in front.

    Returns
    -------
    p : shape (m,)
        The labels, as integers, floats or booleans.
    """
    # YOUR CODE HERE
    raise NotImplementedError
