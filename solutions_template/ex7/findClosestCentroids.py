import numpy as np


def findClosestCentroids(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Assign each example to the centroid that is closest to it.

        idx_i = the k that makes ||x_i - centroid_k||^2 smallest

    ||v||^2 is the sum of the squares of v's entries. No example is tested that has two centroids equally close.

    Parameters
    ----------
    X : shape (m, n)
        One example per row. m and n can be 1, and coordinates can be in the thousands.
    centroids : shape (K, n)
        One centroid per row. K can be 1, or more than m.

    Returns
    -------
    idx : integers, shape (m,)
        Row indices of centroids, from 0 to K - 1.

    >>> findClosestCentroids(np.array([[9.0, 1], [1, 1], [6, 0]]), np.array([[0.0, 0], [10, 0]])).tolist()
    [1, 0, 1]
    """
    # YOUR CODE HERE
    raise NotImplementedError
