import numpy as np

from pairwiseDistances import pairwiseDistances


def singleLinkage(A: np.ndarray, B: np.ndarray) -> float:
    """Measure the distance between two clusters by their closest pair: one point from A and one from B.

    You can call pairwiseDistances(A, B).

    Parameters
    ----------
    A : shape (a, n)
    B : shape (b, n)
        One point per row. A cluster can be a single point, and the two can have a point in common.
        Coordinates can be in the thousands.

    Returns
    -------
    gap : a number
        The smallest of the a * b Euclidean distances.

    >>> float(singleLinkage(np.array([[0.0], [1]]), np.array([[3.0], [5], [13]])))
    2.0
    """
    # YOUR CODE HERE
    raise NotImplementedError
