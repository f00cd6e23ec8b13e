import numpy as np

from dotProduct import dotProduct
from productShape import productShape


def matrixProduct(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Compute the matrix product AB. Entry (i, j) is the dot product of row i of A and column j of B.

        C_ij = sum over k of A_ik * B_kj

    NumPy has an operator for this, and it passes. You will learn more by writing the loops once, with the help of
    your productShape and dotProduct.

    Parameters
    ----------
    A : shape (m, n)
    B : shape (n, p)
        The shapes are always compatible. Any of m, n and p can be 1.

    Returns
    -------
    C : shape (m, p)

    >>> matrixProduct(np.array([[1.0, 2.0], [0.0, 3.0]]), np.array([[4.0], [5.0]])).tolist()
    [[14.0], [15.0]]
    """
    # YOUR CODE HERE
    raise NotImplementedError
