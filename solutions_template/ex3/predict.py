import numpy as np

import utils


def predict(Theta1: np.ndarray, Theta2: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Classify each example with a trained network that has one hidden layer.

    For one example x, with g standing for utils.sigmoid:

        hidden = g(Theta1 times [1, x])
        output = g(Theta2 times [1, hidden])

    Its class is the index of the largest output, however small that is. There are no ties.

    Parameters
    ----------
    Theta1 : shape (hidden units, n + 1)
    Theta2 : shape (K, hidden units + 1)
        A row holds one unit's weights, with its bias first.
    X : shape (m, n), or (n,) for a single example
        WITHOUT a column of ones.

    Returns
    -------
    p : shape (m,)
        Classes from 0 to K - 1.
    """
    X = np.atleast_2d(X)  # A single example becomes a matrix with one row.
    # YOUR CODE HERE
    raise NotImplementedError
