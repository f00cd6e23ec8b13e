import numpy as np


def localWeights(query: np.ndarray, X: np.ndarray, tau: float) -> np.ndarray:
    """Weight each example by how close it is to the query point.

        w_i = exp(-||x_i - query||^2 / (2 * tau^2))

    ||v||^2 is the sum of the squares of v's entries. The weights need not add up to 1.

    Parameters
    ----------
    query : shape (n,)
        A point in the same format as a row of X, with a leading 1.
    X : shape (m, n)
        One example per row, and the first column is already all ones.
    tau : a number above 0
        The bandwidth: roughly the distance within which an example has a significant weight.

    Returns
    -------
    w : shape (m,)

    >>> localWeights(np.array([1.0, 3.0]), np.array([[1.0, 3.0], [1.0, 5.0]]), 2.0).round(2).tolist()
    [1.0, 0.61]
    """
    # YOUR CODE HERE
    raise NotImplementedError
