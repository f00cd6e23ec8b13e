import numpy as np


def scaleMatrix(c: float, A: np.ndarray) -> np.ndarray:
    """Multiply the matrix A by the scalar c.

        B_ij = c * A_ij

    Parameters
    ----------
    c : a number
    A : shape (m, n)
        It may hold integers, even when c is a fraction.

    Returns
    -------
    B : shape (m, n)

    >>> scaleMatrix(0.5, np.array([[2, 4], [6, 3]])).tolist()
    [[1.0, 2.0], [3.0, 1.5]]
    """
    # YOUR CODE HERE
    raise NotImplementedError
