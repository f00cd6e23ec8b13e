import numpy as np

from averageLinkage import averageLinkage
from completeLinkage import completeLinkage
from pairwiseDistances import pairwiseDistances
from singleLinkage import singleLinkage


def agglomerate(X: np.ndarray, K: int, method: str) -> tuple[np.ndarray, np.ndarray]:
    """Start with each example as a cluster of its own, and merge the two closest clusters until K are left.

    The closest two are those with the smallest distance, as measured on their examples by singleLinkage,
    completeLinkage or averageLinkage. It is fine to recompute every distance before each merge. No tie for the
    smallest distance is tested.

    Parameters
    ----------
    X : shape (m, n)
        One example per row. Two examples can be identical, and then merge first. Coordinates can be in the thousands.
    K : an integer
        The number of clusters to stop at, from 1 to m - 1.
    method : "single", "complete" or "average"

    Returns
    -------
    labels : integers, shape (m,)
        Two examples have the same label exactly when they end in the same cluster. Any numbering is accepted.
    heights : shape (m - K,)
        The distance between the two clusters of each merge, in the order of merging.

    >>> labels, heights = agglomerate(np.array([[0.0], [10], [1], [4]]), 2, "complete")
    >>> [bool(label == labels[0]) for label in labels], [float(height) for height in heights]
    ([True, False, True, True], [1.0, 4.0])
    """
    # YOUR CODE HERE
    raise NotImplementedError
