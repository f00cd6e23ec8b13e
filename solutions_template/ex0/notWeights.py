import numpy as np


def notWeights() -> np.ndarray:
    """Choose weights with which a neuron with one input computes NOT x.

        x | NOT
        0 |  1
        1 |  0

    An output of 0.5 or more is read as 1, and a smaller one as 0. Any weights that work pass.

    Returns
    -------
    theta : shape (2,)
        The bias and the weight of x.
    """
    # YOUR CODE HERE
    raise NotImplementedError
