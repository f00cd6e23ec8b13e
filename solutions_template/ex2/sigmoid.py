import numpy as np


def sigmoid(z: np.ndarray | float) -> np.ndarray:
    """Apply the sigmoid function element-wise, which maps every entry of z into the range from 0 to 1.

        g(z) = 1 / (1 + e^(-z))

    Parameters
    ----------
    z : a number, or an array of any shape
        It may hold integers. Entries can range from -500 to 500.

    Returns
    -------
    g : floats in the shape of z

    >>> float(sigmoid(0))
    0.5
    """
    # YOUR CODE HERE
    raise NotImplementedError
