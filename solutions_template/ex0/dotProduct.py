import numpy as np


def dotProduct(u: np.ndarray, v: np.ndarray) -> float:
    """Compute the dot product of two vectors, also called their scalar product.

        s = sum over i of u_i * v_i

    Parameters
    ----------
    u, v : shape (n,)

    Returns
    -------
    s : a number

    >>> float(dotProduct(np.array([1, 2, 3]), np.array([4, 0, -1])))
    1.0
    """
    # YOUR CODE HERE
    raise NotImplementedError
