import numpy as np


def neuron(theta: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Compute the output of one neuron for each row of X.

        z_i = theta[0] + theta[1] * X[i, 0] + ... + theta[n] * X[i, n - 1]
        a_i = 1 / (1 + e^(-z_i))

    Parameters
    ----------
    theta : shape (n + 1,)
        The bias, then one weight for each input.
    X : shape (m, n)
        One example per row, without a column of ones. It may hold integers, and n can be 1.

    Returns
    -------
    a : shape (m,)
        Numbers between 0 and 1. Do not round them.

    >>> neuron(np.array([-2.0, 1.0]), np.array([[2], [3]])).round(2).tolist()
    [0.5, 0.73]
    """
    # YOUR CODE HERE
    raise NotImplementedError
