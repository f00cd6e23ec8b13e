import numpy as np


def outputSize(size: int, kernel_size: int, padding: int, stride: int) -> int:
    """Count the positions where a kernel fits along one side of an image.

    The side has `size` pixels, and gains `padding` more at EACH end. The kernel starts at one end and moves
    `stride` pixels at a time. A position where it would extend past the padded side does not count:

        floor((size + 2 * padding - kernel_size) / stride) + 1

    All four are integers. padding can be 0, and the kernel always fits at least once.

    >>> outputSize(8, 3, 1, 2)
    4
    """
    # YOUR CODE HERE
    raise NotImplementedError
