import numpy as np

from outputSize import outputSize


def parameterCounts(
    height: int, width: int, channels: int, kernel_size: int, num_kernels: int, padding: int, stride: int
) -> tuple[int, int]:
    """Count the weights and biases of a convolutional layer, and of a dense layer with the same input and output.

    The input has shape (height, width, channels). The convolutional layer is a convLayer with num_kernels square
    kernels, each with one bias.

    The dense layer has a unit for every number in that layer's output (outputSize helps). Each unit has one bias, and
    a weight for every number in the input. The zeros of the padding are not part of the input.

    Returns
    -------
    conv, dense : two integers

    >>> parameterCounts(4, 4, 1, 3, 2, 0, 1)
    (20, 136)
    """
    # YOUR CODE HERE
    raise NotImplementedError
