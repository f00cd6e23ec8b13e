import numpy as np


def matrixTrace(A: np.ndarray) -> float:
    """Sum the main diagonal of a square matrix, which runs from the top left to the bottom right.

        t = sum over i of A_ii

    Parameters
    ----------
    A : shape (n, n)
        n can be 1.

    Returns
    -------
    t : a number

    >>> float(matrixTrace(np.array([[1, 7], [9, 3]])))
    4.0
    """
    # YOUR CODE HERE
    raise NotImplementedError
