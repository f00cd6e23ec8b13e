import numpy as np

from neuron import neuron


def forwardPropagate(Theta1: np.ndarray, Theta2: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Run each row of X through a network with a hidden layer of h neurons and an output layer of k neurons.

    Each row of Theta1 and of Theta2 is the theta of one neuron, bias first. The inputs of a hidden neuron are a row of
    X. The inputs of an output neuron are the outputs of the h hidden neurons. Nothing is rounded, in either layer.

    Parameters
    ----------
    Theta1 : shape (h, n + 1)
    Theta2 : shape (k, h + 1)
        k can be 1.
    X : shape (m, n)
        One example per row, without a column of ones. It may hold integers.

    Returns
    -------
    outputs : shape (m, k)
        outputs[i, j] is what output neuron j gives for example i.
    """
    # YOUR CODE HERE
    raise NotImplementedError
