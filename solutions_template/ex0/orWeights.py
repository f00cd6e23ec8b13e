import numpy as np


def orWeights() -> np.ndarray:
    """Choose weights with which a neuron computes x1 OR x2.

        x1 x2 | OR
         0  0 |  0
         0  1 |  1
         1  0 |  1
         1  1 |  1

    An output of 0.5 or more is read as 1, and a smaller one as 0. Any weights that work pass.

    Returns
    -------
    theta : shape (3,)
        The bias, the weight of x1 and the weight of x2.
    """
    # YOUR CODE HERE
    raise NotImplementedError
