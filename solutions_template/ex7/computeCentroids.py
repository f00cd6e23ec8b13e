import numpy as np


def computeCentroids(X: np.ndarray, idx: np.ndarray, K: int) -> np.ndarray:
    """Move each centroid to the mean of the examples that are assigned to it.

        centroid_k = (sum of the x_i with idx_i = k) / (the number of them)

    Parameters
    ----------
    X : shape (m, n)
        One example per row. n can be 1.
    idx : integers, shape (m,)
        The centroid of each example, from 0 to K - 1. Every centroid has at least one example, and may have only one.
    K : an integer
        The number of centroids. It can be 1.

    Returns
    -------
    centroids : shape (K, n)
        Row k is centroid k.

    >>> computeCentroids(np.array([[9.0, 1], [1, 1], [6, 0]]), np.array([1, 0, 1]), 2).tolist()
    [[1.0, 1.0], [7.5, 0.5]]
    """
    # YOUR CODE HERE
    raise NotImplementedError
