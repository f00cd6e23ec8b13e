import numpy as np

import utils


def sigmoidGradient(z: np.ndarray) -> np.ndarray:
    """Compute the derivative of the sigmoid at every element of z.

        g'(z) = g(z) * (1 - g(z)), where g is utils.sigmoid

    Parameters
    ----------
    z : a vector or a matrix
        The inputs of the sigmoid, not its outputs.

    Returns
    -------
    g : the derivatives, in the shape of z

    >>> sigmoidGradient(np.array([0.0]))
    array([0.25])
    """
    # YOUR CODE HERE
    raise NotImplementedError
