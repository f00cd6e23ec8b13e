import numpy as np


def pairwiseDistances(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Measure the Euclidean distance from every row of A to every row of B.

        D_ij = sqrt(sum over features f of (A_if - B_jf)^2)

    Parameters
    ----------
    A : shape (a, n)
    B : shape (b, n)
        One point per row. Any of a, b and n can be 1. A point can be in both, and is then at distance 0 from itself.
        Coordinates can be in the thousands.

    Returns
    -------
    D : shape (a, b)

    >>> pairwiseDistances(np.array([[0.0, 0], [3, 0]]), np.array([[3.0, 4], [0, 0], [3, 0]])).tolist()
    [[5.0, 0.0, 3.0], [4.0, 3.0, 0.0]]
    """
    # YOUR CODE HERE
    raise NotImplementedError
