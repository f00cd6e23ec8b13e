import numpy as np

from andWeights import andWeights
from orWeights import orWeights


def xnorWeights() -> tuple[np.ndarray, np.ndarray]:
    """Choose weights with which forwardPropagate computes x1 XNOR x2, using two hidden neurons.

        x1 x2 | XNOR
         0  0 |  1
         0  1 |  0
         1  0 |  0
         1  1 |  1

    A final output of 0.5 or more is read as 1, and a smaller one as 0. Any weights that work pass. The hidden outputs
    are not rounded, so a hidden neuron acts as a clean gate only if its weights are large. You may build on andWeights
    and orWeights.

    Returns
    -------
    Theta1 : shape (2, 3)
        One row per hidden neuron: its bias, the weight of x1 and the weight of x2.
    Theta2 : shape (1, 3)
        The output neuron: its bias, and the weights of the two hidden neurons.
    """
    # YOUR CODE HERE
    raise NotImplementedError
