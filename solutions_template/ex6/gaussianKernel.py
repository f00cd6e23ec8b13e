import numpy as np


def gaussianKernel(x1: np.ndarray, x2: np.ndarray, sigma: float) -> float:
    """Compute the similarity of two examples: 1 if they are equal, falling towards 0 as their distance grows.

        sim = exp(-d^2 / (2 * sigma^2)), where d^2 is the sum over j of (x1_j - x2_j)^2

    Parameters
    ----------
    x1, x2 : shape (n,)
        They may hold integers, and may be equal.
    sigma : a number above 0
        The distance over which the similarity decays.

    Returns
    -------
    sim : a number

    >>> round(float(gaussianKernel(np.array([0, 3]), np.array([4, 0]), 5)), 4)
    0.6065
    """
    # YOUR CODE HERE
    raise NotImplementedError
